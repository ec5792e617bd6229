import { UPLOAD_LIMITS } from "@gatewatch/runtime";
import type { ReactNode } from "react";
import { Section } from "@/components/card.tsx";
import { Code } from "@/components/code.tsx";
import { PageHeader } from "@/components/page-header.tsx";
import { Text } from "@/components/text.tsx";
import { UploadForm } from "./_components/upload-form.tsx";

export default function Files(): ReactNode {
  return (
    <>
      <PageHeader
        title="Scan files"
        description="Judge manifests before they reach a cluster, or open a saved Snapshot while its API server is down."
      />
      <div className="grid gap-10 lg:grid-cols-[minmax(0,1fr)_22rem]">
        <UploadForm maxBytes={UPLOAD_LIMITS.bytes} />
        <div className="flex flex-col gap-8">
          <Section title="What to give it">
            <div className="flex flex-col gap-3 text-muted">
              <Code wrap title="A chart" code="helm template RELEASE CHART > chart.yaml" />
              <Code
                wrap
                title="A cluster’s webhooks"
                code={
                  "kubectl get -o yaml namespaces,\\\nvalidatingwebhookconfigurations,\\\nmutatingwebhookconfigurations"
                }
              />
              <p>
                Files hold no run-time state, so a backend’s health is unknown. They stay in memory, until you remove
                them or Gatewatch stops.
              </p>
            </div>
          </Section>
          <Section id="connect" title="Connect a real cluster">
            <div className="flex flex-col gap-3 text-muted">
              <p>
                <Text>
                  Gatewatch finds a kubeconfig as kubectl does, in `KUBECONFIG` or `~/.kube/config`, and only reads. It
                  takes none from the browser, so start it again with yours:
                </Text>
              </p>
              <Code wrap code="gatewatch --kubeconfig FILE" />
            </div>
          </Section>
        </div>
      </div>
    </>
  );
}

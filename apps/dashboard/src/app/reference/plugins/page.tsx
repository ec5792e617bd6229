import { ADMISSION_PLUGINS, NEWEST_VERSION, nearestKnownVersion } from "@gatewatch/reference";
import { admissionConfiguration, pluginNote } from "@gatewatch/reference/notes";
import type { ReactNode } from "react";
import { HighlightedCode } from "@/components/highlighted-code.tsx";
import { PageHeader } from "@/components/page-header.tsx";
import { getSelection, type PageProps } from "@/shell/selection.ts";
import { PluginBrowser } from "./_components/plugin-browser.tsx";

export default async function PluginsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { report, getSnapshot } = await getSelection(searchParams);
  const examples = ADMISSION_PLUGINS.filter(({ name }) => pluginNote(name).example).map(({ name }) => [
    name,
    <HighlightedCode
      key={name}
      lang="yaml"
      title="The file for --admission-control-config-file"
      code={admissionConfiguration(name)}
    />,
  ]);
  return (
    <>
      <PageHeader
        title="Admission plugins"
        description="The plugins built into kube-apiserver. Webhooks and policies are run by four of them, near the end of each phase. The order is fixed, whatever the order in the flags."
      />
      <PluginBrowser
        usual={nearestKnownVersion(report?.current ?? NEWEST_VERSION)}
        seen={(await getSnapshot())?.metrics?.admissionPlugins}
        examples={Object.fromEntries(examples)}
      />
    </>
  );
}

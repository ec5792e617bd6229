"use client";

import { useMutation } from "@tanstack/react-query";
import { Radar, SearchX, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { Button, buttonClass } from "@/components/button.tsx";
import { Link } from "@/components/link.tsx";
import { PageHeader } from "@/components/page-header.tsx";
import { EmptyState, Loading, Notice } from "@/components/states.tsx";
import { Text } from "@/components/text.tsx";
import { TimeAgo } from "@/components/time-ago.tsx";
import { useLive } from "./live.tsx";
import { useTRPC } from "./trpc.ts";

function Reason(): ReactNode {
  const { state, cluster } = useLive();
  const scan = useMutation(useTRPC().clusters.scan.mutationOptions());

  if (!cluster) {
    return state.error ? (
      <Notice tone="blocker" title="Gatewatch cannot list your clusters">
        <Text>{state.error}</Text>
      </Notice>
    ) : (
      <EmptyState icon={SearchX} title="No such cluster">
        Choose one above. Files that were scanned are kept only until Gatewatch stops.
      </EmptyState>
    );
  }
  if (cluster.scan || cluster.summary) return <Loading label={`Scanning ${cluster.name}`} rows={6} />;

  const { id, name, server, error } = cluster;
  const actions = (
    <>
      <Button onClick={() => scan.mutate({ cluster: id })}>{error ? "Try again" : "Connect"}</Button>
      <Link href="/files" className={buttonClass({ variant: "ghost" })}>
        Open files or a saved Snapshot
      </Link>
    </>
  );
  return error ? (
    <EmptyState icon={Unplug} title={`Cannot scan ${name}`} action={actions}>
      <Notice tone="blocker" className="my-3 text-left text-ink">
        <Text>{error.message}</Text>
      </Notice>
      Last tried <TimeAgo at={error.at} />. Nothing is known about this cluster until a scan succeeds.
    </EmptyState>
  ) : (
    <EmptyState icon={Radar} title={`${name} has not been scanned`} action={actions}>
      Gatewatch contacts {server ?? "a cluster"} only when you ask, and only reads.
    </EmptyState>
  );
}

/** Stands in for a page whose cluster has no Report, and says why. */
export function NoReport({ title, tab }: { title: string; tab?: string }): ReactNode {
  return (
    <>
      <PageHeader title={title} tab={tab} />
      <Reason />
    </>
  );
}

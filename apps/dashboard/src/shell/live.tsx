"use client";

import type { ClusterState, RuntimeState } from "@gatewatch/runtime";
import type { Versions } from "@gatewatch/runtime/view";
import { useQueryClient } from "@tanstack/react-query";
import { useRouter, useSearchParams } from "next/navigation";
import { createContext, type ReactNode, use, useEffect, useRef, useState, useTransition } from "react";
import { parseVersions } from "./versions.ts";
import { useTRPCClient } from "./trpc.ts";

interface Live {
  state: RuntimeState;
  /** The selected cluster. Absent when there is none, or the URL names one that does not exist. */
  cluster?: ClusterState;
  /** The input of procedures that judge the selected cluster. */
  input?: Versions & { cluster: string };
  /** Since when this page has not heard from Gatewatch. */
  disconnectedAt?: string;
}

const RETRY_DELAY = 3000;
export const LiveContext = createContext<Live | undefined>(undefined);

export function useLive(): Live {
  const live = use(LiveContext);
  if (!live) throw new Error("useLive needs a LiveProvider");
  return live;
}

/** Follows the runtime while the tab is visible: a browser allows one host six connections, for all its tabs. */
function useRuntimeState(initial: RuntimeState): Pick<Live, "state" | "disconnectedAt"> {
  const client = useTRPCClient();
  const [state, setState] = useState(initial);
  const [disconnectedAt, setDisconnectedAt] = useState<string>();

  useEffect(() => {
    let subscription: { unsubscribe(): void } | undefined;
    let retry: ReturnType<typeof setTimeout> | undefined;

    function disconnected(): void {
      setDisconnectedAt((since) => since ?? new Date().toISOString());
      // A subscription is not told why it was refused. A plain request finds out whether the session has ended.
      client.clusters.state.query().catch(() => undefined);
    }
    function stop(): void {
      clearTimeout(retry);
      subscription?.unsubscribe();
    }
    function restart(): void {
      stop();
      if (document.hidden) return;
      subscription = client.clusters.watch.subscribe(undefined, {
        onData(next) {
          setState(next);
          setDisconnectedAt(undefined);
        },
        onConnectionStateChange({ error }) {
          if (error) disconnected();
        },
        onError: reconnect,
        onStopped: reconnect,
      });
    }
    function reconnect(): void {
      disconnected();
      retry = setTimeout(restart, RETRY_DELAY);
    }

    restart();
    document.addEventListener("visibilitychange", restart);
    return () => {
      document.removeEventListener("visibilitychange", restart);
      stop();
    };
  }, [client]);

  return { state, disconnectedAt };
}

/** Renders the page again when `revision` changes. Changes that arrive meanwhile share one further render. */
function useRefreshOn(revision: string): void {
  const router = useRouter();
  const queryClient = useQueryClient();
  const [refreshing, startRefresh] = useTransition();
  const shown = useRef(revision);

  useEffect(() => {
    if (refreshing || shown.current === revision) return;
    shown.current = revision;
    void queryClient.invalidateQueries();
    startRefresh(() => router.refresh());
  }, [revision, refreshing, router, queryClient]);
}

export function LiveProvider({ initial, children }: { initial: RuntimeState; children: ReactNode }): ReactNode {
  const { state, disconnectedAt } = useRuntimeState(initial);
  const query = Object.fromEntries(useSearchParams());
  const cluster = state.clusters.find(({ id }) => id === (query.cluster || state.defaultCluster));
  const input = cluster && { cluster: cluster.id, ...parseVersions(query) };
  useRefreshOn([cluster?.id, cluster?.revision, state.history.revision].join());
  return <LiveContext value={{ state, cluster, input, disconnectedAt }}>{children}</LiveContext>;
}

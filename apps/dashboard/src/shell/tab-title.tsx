"use client";

import { type ReactNode, use } from "react";
import { clusterLabel } from "./cluster-label.ts";
import { LiveContext } from "./live.tsx";

/**
 * Names the page and its cluster in the browser's tab. A title in Next's metadata is drawn apart from its page, and is
 * missing for a moment at each refresh and navigation, when a screen reader would announce it.
 */
export function TabTitle({ page }: { page?: string }): ReactNode {
  // Someone who is signed out has no clusters.
  const live = use(LiveContext);
  const cluster = live?.cluster && clusterLabel(live.cluster.name, live.state.clusters);
  return <title>{[page, cluster, "Gatewatch"].filter(Boolean).join(" · ")}</title>;
}

// What the built-in plugins and the mutating policies do to a request. Webhooks and other policies see the result.
import { type AdmissionRequest, type ChainStep, runChain } from "@gatewatch/admission";
import type { Minor } from "@gatewatch/reference";
import { perObject } from "../cluster/cache.ts";
import type { Cluster } from "../cluster/cluster.ts";
import { environmentAt } from "../cluster/environment.ts";
import type { UpgradeRequest } from "./upgrade-request.ts";

export interface Passage {
  steps: ChainStep[];
  /** The request as each stage of webhooks and policies gets it. */
  mutating: AdmissionRequest;
  validating: AdmissionRequest;
}

export function createsPod({ operation, resource, subResource }: AdmissionRequest): boolean {
  return operation === "CREATE" && resource.resource === "pods" && !subResource;
}

export function passageAt(cluster: Cluster, request: AdmissionRequest, version: Minor): Passage {
  if (cluster.mutations.length === 0 && !createsPod(request)) {
    return { steps: [], mutating: request, validating: request };
  }
  const options = { webhooks: [], policies: cluster.mutations, replaces: true as const };
  const { steps, validating } = runChain(request, environmentAt(cluster, version), options);
  const mutated = steps.findLast(({ stage, again }) => stage === "mutating" && !again)?.object ?? request.object;
  return { steps, mutating: { ...request, object: mutated }, validating };
}

/** On the first API server that gets the request. */
export const passageOf = perObject((cluster, { request, hops }: UpgradeRequest) =>
  passageAt(cluster, request, hops[0] ?? cluster.target),
);

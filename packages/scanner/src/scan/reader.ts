import {
  type AnyObject,
  type ApiResource,
  type ApiUse,
  apiVersionOf,
  type HeldKind,
  isOptional,
  type Rules,
  trim,
  trimFor,
} from "@gatewatch/snapshot";
import { recordedApiUses } from "../api-uses.ts";
import type { Client, Endpoint, ListOptions } from "../connection/client.ts";
import { hasStatus } from "../connection/errors.ts";
import { FEW_BACKENDS } from "./accounted-for.ts";
import { CoverageLog } from "./coverage.ts";
import { withoutFieldSets } from "./field-sets.ts";
import { LISTED_KINDS, ruleFor } from "./rules.ts";

export interface Selection extends ListOptions {
  namespace?: string;
  /** Which objects to hold. By default, all. */
  keep?: (object: AnyObject) => boolean;
}

/** What a scan leaves out of a resource. */
const LEFT_OUT: Partial<Record<HeldKind["collection"], string>> = {
  pods: `Only the pods behind webhooks and aggregated APIs, and static pods in kube-system. Past ${FEW_BACKENDS} backends, only where endpoints and workloads do not agree. Other pods are judged by their workload's template, so a pod without a workload is not seen.`,
  endpointSlices: "Only those of the Services behind webhooks and aggregated APIs.",
};

export function kindsIn(...collections: HeldKind["collection"][]): HeldKind[] {
  return LISTED_KINDS.filter(({ collection }) => collections.includes(collection));
}

const POLICY_VERSIONS = ["v1", "v1beta1", "v1alpha1"];

/** The kinds that a supported cluster may serve in another version than v1, or not at all. */
const OPT_IN: Partial<Record<HeldKind["collection"], string[]>> = {
  policies: POLICY_VERSIONS,
  policyBindings: POLICY_VERSIONS,
  scaledObjects: ["v1alpha1"],
};

/** The versions to try. Without discovery that is each in turn, and with it the one that the server prefers. */
export function endpointsOf(held: HeldKind, served: ApiResource[] | undefined): Endpoint[] {
  const { group, kind, resource } = held;
  const offered = served?.filter((api) => api.group === group && api.resource === resource).slice(0, 1);
  const possible = OPT_IN[held.collection];
  const versions = possible ? (offered?.map(({ version }) => version) ?? possible) : ["v1"];
  return versions.map((version) => ({ apiVersion: apiVersionOf({ group, version }), kind, resource }));
}

/** Reads the kinds that a Snapshot holds, noting coverage and the API versions that objects were written through. */
export class Reader {
  readonly coverage = new CoverageLog();
  readonly apiUses: ApiUse[] = [];
  /** Each `<apiVersion>/<resource>` asked for, which the server's deprecated-API metric then counts. */
  readonly asked = new Set<string>();
  served: Promise<ApiResource[] | undefined> = Promise.resolve(undefined);

  /** `rules` say what text to keep. They may still be on their way when other lists begin. */
  constructor(
    readonly client: Client,
    public rules: Rules | Promise<Rules>,
  ) {}

  /** Gives undefined when the read fails. */
  async list(held: HeldKind, { namespace, keep, ...options }: Selection = {}): Promise<AnyObject[] | undefined> {
    const { resource, collection } = held;
    const optIn = collection in OPT_IN;
    const served = optIn ? await this.served : undefined;
    const detail = LEFT_OUT[collection];
    const page = async (objects: AnyObject[]): Promise<AnyObject[]> => {
      this.apiUses.push(...objects.flatMap(recordedApiUses));
      const wanted = keep ? objects.filter(keep) : objects;
      if (held.group === "admissionregistration.k8s.io") return wanted.map(trim);
      const rules = await this.rules;
      return wanted.map((object) => trimFor(object, rules));
    };
    const read = {
      resource,
      rule: ruleFor(held),
      ...(detail && { detail }),
      ...(isOptional(held) && { optional: true }),
    };
    return this.coverage.attempt(read, async () => {
      for (const endpoint of endpointsOf(held, served)) {
        this.asked.add(`${endpoint.apiVersion}/${resource}`);
        try {
          return (await this.client.list(endpoint, namespace, page, { ...options, abridge: withoutFieldSets })).items;
        } catch (error) {
          if (served || !optIn || !hasStatus(error, 404)) throw error;
        }
      }
      this.coverage.record({ resource, status: "not-served" });
      return [];
    });
  }

  /** The objects of several kinds, without those that could not be read. */
  async listAll(kinds: HeldKind[], selection?: Selection): Promise<AnyObject[]> {
    return (await Promise.all(kinds.map((held) => this.list(held, selection)))).flatMap((objects) => objects ?? []);
  }
}

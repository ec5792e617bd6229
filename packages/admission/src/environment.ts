import type { Reserve } from "@gatewatch/cel";
import {
  type AnyObject,
  type ApiResource,
  apiVersionOf,
  type CustomResourceDefinition,
  groupBy,
  groupOf,
  type LabelSelector,
  type Namespace,
  selects,
  type Snapshot,
} from "@gatewatch/snapshot";
import { type Behaviour, behaviourOf, gatesOf } from "./behaviour.ts";
import { Compiler } from "./compiler.ts";
import { withCustomDefaults } from "./mutations/custom-resources.ts";
import { PodRules } from "./plugins/pod-rules.ts";
import { type AdmissionRequest, type RequestBody, UNKNOWN } from "./request.ts";
import { servedResources, storageKey, versionsOf } from "./resources.ts";
import { NEW_NAMESPACE, RequestView, type Stage } from "./request-view.ts";
import { selectsStored } from "./selectors.ts";

export interface EnvironmentOptions {
  /** The API server's minor version, such as `1.33`. */
  version: string;
  /** The built-in resources that this version serves. */
  resources?: ApiResource[];
  /** What the API server's flags say, where they can be seen. */
  disabledPlugins?: string[];
  featureGates?: Record<string, boolean>;
  /** For judging many requests: what a costly expression may take over all of them. */
  reserve?: Reserve;
  /** Runs expressions whose literals mix types, which a server refuses to store. */
  mixedLiterals?: boolean;
}

const NAME_LABEL = "kubernetes.io/metadata.name";

function kindKey({ apiVersion, kind }: { apiVersion: string; kind: string }): string {
  return `${groupOf(apiVersion)}/${kind}`;
}

/** What an API server knows besides its webhooks and policies, so that one serves for any version of those. */
export class Environment {
  readonly version: string;
  readonly behaviour: Behaviour;
  readonly compiler: Compiler;
  readonly reserve?: Reserve;
  readonly resources: ApiResource[];
  readonly snapshot: Pick<Snapshot, "source" | "coverage">;
  readonly podRules: PodRules;
  readonly disabledPlugins: ReadonlySet<string>;
  readonly hasGate: (name: string) => boolean;
  readonly #namespaces: Map<string, Namespace>;
  readonly #namespaceObjects = new Map<string, RequestBody>();
  readonly #definitions: Map<string, CustomResourceDefinition>;
  readonly #byStorage: Map<string, ApiResource[]>;
  readonly #byKind: Map<string, ApiResource>;
  readonly #parameters: Map<string, AnyObject[]>;
  readonly #views = {
    mutating: new WeakMap<AdmissionRequest, RequestView>(),
    validating: new WeakMap<AdmissionRequest, RequestView>(),
  };

  constructor(
    snapshot: Snapshot,
    { version, resources = [], disabledPlugins, featureGates, reserve, mixedLiterals }: EnvironmentOptions,
  ) {
    this.reserve = reserve;
    this.version = version;
    this.snapshot = snapshot;
    this.behaviour = behaviourOf(snapshot, version);
    this.podRules = new PodRules(snapshot);
    this.disabledPlugins = new Set(disabledPlugins);
    this.hasGate = gatesOf(snapshot, version, featureGates);
    this.compiler = new Compiler(version, true, mixedLiterals);
    const served = servedResources(snapshot, version, resources);
    this.resources = served;
    this.#definitions = new Map(snapshot.customResourceDefinitions.map((custom) => [custom.metadata.name, custom]));
    this.#namespaces = new Map(snapshot.namespaces.map((namespace) => [namespace.metadata.name, namespace]));
    this.#byStorage = groupBy(served, storageKey);
    this.#byKind = new Map(served.map((resource) => [`${apiVersionOf(resource)}/${resource.kind}`, resource]));
    const definedKinds = new Map(
      snapshot.customResourceDefinitions.map((custom) => [`${custom.spec.group}/${custom.spec.names.kind}`, custom]),
    );
    const stored = snapshot.parameters.map((object) => withCustomDefaults(object, definedKinds.get(kindKey(object))));
    this.#parameters = groupBy(stored, kindKey);
  }

  /** A request must not be changed once it has been matched: what is worked out about it is kept. */
  view(request: AdmissionRequest, stage: Stage): RequestView {
    let view = this.#views[stage].get(request);
    if (!view) {
      const { group, resource } = request.resource;
      const custom = this.#definitions.get(`${resource}.${group}`);
      view = new RequestView(request, stage, {
        // Even a version that a definition no longer serves counts as equivalent.
        versions: custom ? versionsOf(custom) : (this.#byStorage.get(storageKey(request.resource)) ?? []),
        namespace: request.namespace ? this.#namespace(request.namespace) : undefined,
        keepsShape: custom !== undefined && custom.spec.conversion?.strategy !== "Webhook",
      });
      this.#views[stage].set(request, view).set(view.request, view);
    }
    return view;
  }

  definitionOf({ group, resource }: AdmissionRequest["resource"]): CustomResourceDefinition | undefined {
    return this.#definitions.get(`${resource}.${group}`);
  }

  resourceOf({ apiVersion, kind }: { apiVersion: string; kind: string }): ApiResource | undefined {
    return this.#byKind.get(`${apiVersion}/${kind}`);
  }

  parametersOf(paramKind: { apiVersion: string; kind: string }): AnyObject[] {
    return this.#parameters.get(kindKey(paramKind)) ?? [];
  }

  /** Whether a namespaceSelector takes in what is in this namespace. Undefined if its labels are not known. */
  selects(selector: LabelSelector, name: string): boolean | undefined {
    const labels = this.#namespaces.get(name)?.metadata.labels;
    if (labels?.[NAME_LABEL] === name) return selects(selector, labels);
    return selectsStored(selector, this.#namespace(name), name);
  }

  #namespace(name: string): RequestBody {
    let namespace = this.#namespaceObjects.get(name);
    if (!namespace) this.#namespaceObjects.set(name, (namespace = this.#namespaceObject(name)));
    return namespace;
  }

  /** The Namespace as CEL's `namespaceObject` has it. One that is not there is taken to be plain. */
  #namespaceObject(name: string): RequestBody {
    const found = this.#namespaces.get(name);
    const unread =
      !found && this.snapshot.coverage.some(({ resource, status }) => resource === "namespaces" && status !== "read");
    const { managedFields: _managed, ownerReferences: _owners, ...metadata } = found?.metadata ?? { name };
    const known = { labels: { ...found?.metadata.labels, [NAME_LABEL]: name } };
    return {
      metadata: {
        uid: UNKNOWN,
        resourceVersion: UNKNOWN,
        creationTimestamp: UNKNOWN,
        ...metadata,
        ...(unread ? { labels: UNKNOWN, annotations: UNKNOWN } : known),
      },
      ...NEW_NAMESPACE,
      ...(found?.status?.phase && { status: found.status }),
    };
  }
}

export function createEnvironment(snapshot: Snapshot, options: EnvironmentOptions): Environment {
  return new Environment(snapshot, options);
}

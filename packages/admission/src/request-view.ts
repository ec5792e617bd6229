import { bind, type Bindings, type Inputs, type Result } from "@gatewatch/cel";
import { type ApiResource, apiVersionOf, REDACTED } from "@gatewatch/snapshot";
import { type AdmissionRequest, isNamespace, isReview, type RequestBody, UNKNOWN } from "./request.ts";

export type Stage = "mutating" | "validating";
type Body = AdmissionRequest["object"];

interface Surroundings {
  /** Every served version of the request's resource. */
  versions: ApiResource[];
  namespace?: RequestBody;
  /** Whether converting between those versions changes only `apiVersion`. */
  keepsShape: boolean;
}

const MARKERS = new Map([
  [UNKNOWN, "it reads a value that Gatewatch does not know"],
  [REDACTED, "it reads a value that may be secret, which Gatewatch does not keep"],
]);

export const NEW_NAMESPACE = { spec: { finalizers: ["kubernetes"] }, status: { phase: "Active" } };
const OPTIONS_KINDS = { CREATE: "CreateOptions", UPDATE: "UpdateOptions", DELETE: "DeleteOptions" };

/** The server's suffix is five random characters, put after at most 58 of the prefix. */
function generatedName(prefix: string): string {
  return `${prefix.slice(0, 58)}x7k2p`;
}

export function metadataOf(body: Body): RequestBody | undefined {
  return typeof body === "object" && typeof body.metadata === "object" ? (body.metadata as RequestBody) : undefined;
}

/** Between the two stages the server names a new object, and fills in the fields that it owns. */
function afterMutation(request: AdmissionRequest): AdmissionRequest {
  if (typeof request.object !== "object" || request.subResource || isReview(request)) return request;
  const object: RequestBody = isNamespace(request) ? { ...NEW_NAMESPACE, ...request.object } : request.object;
  const { generateName, creationTimestamp } = metadataOf(object) ?? {};
  const name = request.name || (typeof generateName === "string" ? generatedName(generateName) : undefined);
  const metadata = {
    uid: UNKNOWN,
    ...("spec" in object && { generation: UNKNOWN }),
    ...metadataOf(object),
    ...(name && { name }),
    creationTimestamp: creationTimestamp ?? UNKNOWN,
  };
  return { ...request, name, object: { ...object, metadata: object.metadata === UNKNOWN ? UNKNOWN : metadata } };
}

/** Go leaves empty fields out, so that CEL finds no such key. */
function withoutEmpty(fields: Record<string, unknown>): Record<string, unknown> {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || value === "" || (typeof value === "object" && Object.keys(value ?? {}).length === 0);
  const filled: Record<string, unknown> = {};
  for (const key in fields) if (!isEmpty(fields[key])) filled[key] = fields[key];
  return filled;
}

/** A request as one stage of admission sees it, with what matching needs worked out once. */
export class RequestView {
  readonly request: AdmissionRequest;
  /** The entries of a rule's `resources` that take the request in. */
  readonly resourcePatterns: string[];
  /** The other versions through which the request could have been made. */
  readonly equivalents: ApiResource[];
  readonly isNamespace: boolean;
  readonly namespace?: RequestBody;
  readonly #surroundings: Surroundings;
  /** Most expressions see the request in its own version, and most requests meet no webhook's condition. */
  #unconverted?: Inputs;
  #results?: Map<string, Result>;

  constructor(request: AdmissionRequest, stage: Stage, surroundings: Surroundings) {
    const { resource, subResource } = request;
    this.request = stage === "validating" ? afterMutation(request) : request;
    const sub = subResource ? `/${subResource}` : "";
    this.resourcePatterns = [resource.resource + sub, `${resource.resource}/*`, `*${sub}`, "*/*"];
    this.equivalents = surroundings.versions.filter(
      ({ group, version }) => group !== resource.group || version !== resource.version,
    );
    this.isNamespace = isNamespace(request);
    this.namespace = surroundings.namespace;
    this.#surroundings = surroundings;
  }

  /** The variables of a matchCondition: it gets no `namespaceObject`, and `request.resource` is never converted. */
  conditionBindings(via: ApiResource | undefined, params?: unknown): Bindings {
    const { object, oldObject, access, request } = this.#inputs(via, false);
    return bind({ object, oldObject, access, request, params }, MARKERS);
  }

  /** A webhook's condition depends on the request alone, so webhooks that share one have it evaluated once. */
  conditionResult(via: ApiResource | undefined, expression: string, evaluate: (bindings: Bindings) => Result): Result {
    if (via) return evaluate(this.conditionBindings(via));
    this.#results ??= new Map();
    let result = this.#results.get(expression);
    if (!result) this.#results.set(expression, (result = evaluate(this.conditionBindings(via))));
    return result;
  }

  validationBindings(via: ApiResource | undefined, params?: unknown): Bindings {
    const namespaceObject = this.isNamespace ? undefined : this.namespace;
    const { object, oldObject, access, request } = this.#inputs(via, true);
    return bind({ object, oldObject, access, request, namespaceObject, params }, MARKERS);
  }

  #inputs(via: ApiResource | undefined, convertsResource: boolean): Inputs {
    return via ? this.#converted(via, convertsResource) : (this.#unconverted ??= this.#converted(via, false));
  }

  #converted(via: ApiResource | undefined, convertsResource: boolean): Inputs {
    const { kind, resource, object, oldObject } = this.request;
    // A subresource with a kind of its own, such as Scale, keeps it in every version.
    const target = via?.kind === kind.kind ? via : undefined;
    return {
      object: this.#convert(object, target),
      oldObject: this.#convert(oldObject, target),
      access: this.request.access,
      request: this.#review(
        target ? { ...kind, group: target.group, version: target.version } : kind,
        via && convertsResource ? { ...resource, group: via.group, version: via.version } : resource,
      ),
    };
  }

  /** Conversion code is not run, so only what it never touches stays known. */
  #convert(body: Body, target: ApiResource | undefined): Body {
    if (!target || typeof body !== "object") return body;
    const apiVersion = apiVersionOf(target);
    if (this.#surroundings.keepsShape) return { ...body, apiVersion };
    if (!("spec" in body)) return UNKNOWN;
    const metadata = { ...metadataOf(body), annotations: UNKNOWN };
    return { apiVersion, kind: body.kind, metadata, spec: UNKNOWN, status: UNKNOWN };
  }

  #review(kind: AdmissionRequest["kind"], resource: AdmissionRequest["resource"]): RequestBody {
    const { operation, subResource, name, namespace, userInfo, options, dryRun = false } = this.request;
    return {
      kind,
      resource,
      requestKind: this.request.kind,
      requestResource: this.request.resource,
      operation,
      ...withoutEmpty({ subResource, requestSubResource: subResource, name, namespace }),
      userInfo: withoutEmpty({ ...userInfo }),
      dryRun,
      options:
        operation === "CONNECT"
          ? null
          : {
              kind: OPTIONS_KINDS[operation],
              apiVersion: "meta.k8s.io/v1",
              ...(dryRun && { dryRun: ["All"] }),
              ...options,
            },
    };
  }
}

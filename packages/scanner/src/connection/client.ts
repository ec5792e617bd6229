import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { AnyObject } from "@gatewatch/snapshot";
import PQueue from "p-queue";
import { ClusterError, hasStatus, statusError } from "./errors.ts";
import type { Reply, Request, Transport } from "./transport.ts";

export interface ReadOptions extends Pick<Request, "accept" | "abridge" | "onStart"> {
  attempts?: number;
  /** Of the reads that wait for their turn, the highest goes first. */
  priority?: number;
  /** Takes a reply other than 200 for the answer. */
  isAnswer?: (reply: Reply) => boolean;
}

export interface ListOptions extends ReadOptions {
  labelSelector?: string;
  fieldSelector?: string;
  limit?: number;
  /** Lets the server answer from its watch cache, which may lag by a moment, rather than ask etcd. */
  cached?: boolean;
}

/** A resource in one API version. */
export interface Endpoint {
  apiVersion: string;
  kind: string;
  resource: string;
}

interface Page {
  kind?: string;
  metadata?: { continue?: string; resourceVersion?: string };
  items?: AnyObject[] | null;
}

interface Asked {
  page: Promise<Page>;
  /** The next page's token, if the reply opens with it, as that for a built-in kind does. */
  announced: Promise<string | undefined>;
}

const CONTINUE = /^[^[]*"continue":"([\w-]+)"/;
const CONCURRENCY = 6;
const ATTEMPTS = 6;
const PAGE_SIZE = 1000;

export function apiPath(apiVersion: string): string {
  return `${apiVersion.includes("/") ? "/apis" : "/api"}/${apiVersion.split("/").map(encodeURIComponent).join("/")}`;
}

export function resourcePath({ apiVersion, resource }: Omit<Endpoint, "kind">, namespace?: string): string {
  const scope = namespace ? `/namespaces/${encodeURIComponent(namespace)}` : "";
  return `${apiPath(apiVersion)}${scope}/${encodeURIComponent(resource)}`;
}

export function withQuery(path: string, query: Record<string, string | number | undefined>): string {
  const set = Object.entries(query).flatMap(([key, value]): [string, string][] => (value ? [[key, `${value}`]] : []));
  return set.length > 0 ? `${path}?${new URLSearchParams(set).toString()}` : path;
}

export function parseReply<T>(body: string): T {
  try {
    const value: unknown = JSON.parse(body);
    if (typeof value === "object" && value !== null) return value as T;
  } catch {
    // Reported below, without quoting a body that may be a sign-in page.
  }
  throw new ClusterError("server", "The reply is not complete JSON from a Kubernetes API server");
}

export function retryAfterMs({ headers }: Reply): number {
  const value = headers["retry-after"] ?? "";
  return (/^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now()) || 0;
}

/** The reads of one scan: few at a time, retried, and given up together once the server has stopped answering. */
export class Client {
  requests = 0;
  /** Whether a request had to be repeated. */
  interrupted = false;
  readonly #queue = new PQueue({ concurrency: CONCURRENCY });
  #notBefore = 0;
  #stallsInARow = 0;
  #refusals = 0;
  #hopeless?: ClusterError;

  constructor(
    private readonly transport: Transport,
    private readonly signal?: AbortSignal,
  ) {
    // Every read that waits listens to the signal.
    if (signal) setMaxListeners(0, signal);
  }

  async text(path: string, options: ReadOptions = {}): Promise<string> {
    const { accept, abridge, onStart, attempts = ATTEMPTS, isAnswer, priority = 0 } = options;
    const patience = this.transport.timeoutSeconds * 1000;
    let waited = 0;
    for (let attempt = 1; ; attempt++) {
      const reply = await this.#queue
        .add(() => this.#send({ path, accept, abridge, onStart }), { priority })
        .catch((error: unknown) => {
          if (error instanceof ClusterError && error.code === "unreachable" && attempt < attempts) return undefined;
          throw error;
        });
      if (reply && (reply.status === 200 || isAnswer?.(reply))) return reply.body;

      const asked = reply ? retryAfterMs(reply) : 0;
      const delay = Math.max(asked, (patience / 400) * 2 ** attempt);
      waited += delay;
      const passing = !reply || reply.status === 429 || reply.status >= 500;
      if (reply && (!passing || attempt >= attempts || waited > patience * 1.5))
        throw statusError(reply.status, reply.body);
      // A server that asks for a pause gets it from every read.
      if (asked > 0) this.#notBefore = Math.max(this.#notBefore, Date.now() + asked);
      this.interrupted = true;
      await sleep(delay, undefined, { signal: this.signal });
    }
  }

  /** Waits for this share of the time that the server may stay silent. */
  async pause(share: number): Promise<void> {
    await sleep(this.transport.timeoutSeconds * 1000 * share, undefined, { signal: this.signal });
  }

  async get<T>(path: string, options?: ReadOptions): Promise<T> {
    return parseReply(await this.text(path, options));
  }

  /** Lists in pages, and holds only what `keep` makes of each object. */
  async list<T>(
    endpoint: Endpoint,
    namespace: string | undefined,
    keep: (objects: AnyObject[]) => T[] | Promise<T[]>,
    { labelSelector, fieldSelector, limit = PAGE_SIZE, cached, ...options }: ListOptions = {},
  ): Promise<{ items: T[]; resourceVersion?: string }> {
    const items: T[] = [];
    const tokens = new Set<string>();
    const ask = (token?: string): Asked => {
      const resourceVersion = cached && !token ? "0" : undefined;
      const query = { limit, labelSelector, fieldSelector, continue: token, resourceVersion };
      // A list's pages come one after another, so the longest list decides when a scan ends.
      const priority = token ? 1 : 0;
      return this.#askForPage(withQuery(resourcePath(endpoint, namespace), query), { priority, ...options });
    };
    for (let asked = ask(); ;) {
      // The server makes the next page while this one arrives and is read.
      const announced = await asked.announced;
      const ahead = announced && !tokens.has(announced) ? ask(announced) : undefined;
      const page = await asked.page.catch((error: unknown) => {
        if (tokens.size > 0 && limit && hasStatus(error, 410)) return undefined;
        throw error;
      });
      // The continue token has expired. Paging again could lose the same race, so client-go too asks for all at once.
      if (!page) return this.list(endpoint, namespace, keep, { ...options, labelSelector, fieldSelector, limit: 0 });
      // Before 1.31, an empty list of policies has no `items`.
      if (!page.items && !page.kind?.endsWith("List")) throw new ClusterError("server", "The reply is not a list");

      const objects = page.items ?? [];
      for (const object of objects) Object.assign(object, { apiVersion: endpoint.apiVersion, kind: endpoint.kind });
      for (const item of await keep(objects)) items.push(item);
      const token = page.metadata?.continue;
      if (!token) return { items, resourceVersion: page.metadata?.resourceVersion };
      if (tokens.has(token)) throw new ClusterError("server", "The server sent the same page of a list twice");
      tokens.add(token);
      // A request that had to be repeated may have got another token.
      asked = ahead && token === announced ? ahead : ask(token);
    }
  }

  #askForPage(path: string, options: ReadOptions): Asked {
    let announce: (token?: string) => void;
    const announced = new Promise<string | undefined>((resolve) => (announce = resolve));
    const onStart = (chunk: Buffer): void => announce(CONTINUE.exec(chunk.toString("latin1", 0, 1000))?.[1]);
    const page = this.get<Page>(path, { onStart, ...options });
    page.then(
      () => announce(),
      () => announce(),
    );
    return { page, announced };
  }

  async #send(request: Request): Promise<Reply> {
    const { signal } = this;
    while (this.#notBefore > Date.now()) await sleep(this.#notBefore - Date.now(), undefined, { signal });
    signal?.throwIfAborted();
    if (this.#hopeless) throw this.#hopeless;
    this.requests++;
    try {
      const reply = await this.transport.send({ ...request, signal });
      this.#stallsInARow = 0;
      // The transport has already tried fresh credentials.
      if (reply.status === 401 && ++this.#refusals >= CONCURRENCY) this.#hopeless = statusError(401, "");
      return reply;
    } catch (error) {
      if (error instanceof ClusterError) {
        const silent = error.code === "timeout" && ++this.#stallsInARow >= CONCURRENCY;
        if (silent || error.code === "credentials") this.#hopeless = error;
      }
      throw error;
    }
  }
}

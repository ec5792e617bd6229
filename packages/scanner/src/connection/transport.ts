import http, { type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import https from "node:https";
import { pipeline, type Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { Credentials, type Session } from "./credentials.ts";
import { ClusterError, connectionError } from "./errors.ts";
import { type Context, serverOf } from "./kubeconfig.ts";
import { isLoopback, proxyFromEnvironment } from "./proxy.ts";

export interface Request {
  path: string;
  method?: string;
  accept?: string;
  /** Sent as JSON, unless it is a form. */
  body?: unknown;
  /** How long the server may stay silent. The whole reply may take three times as long. */
  timeoutSeconds?: number;
  /** Cuts from the reply what need not be decoded. */
  abridge?: (body: Buffer) => Buffer;
  /** Is shown the start of a successful reply, while the rest is on its way. */
  onStart?: (chunk: Buffer) => void;
  signal?: AbortSignal;
}

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  /** Each Warning header. */
  warnings: string[];
  /** Empty when `onData` took it. */
  body: string;
}

/** Far above any page of a list, and below what a JavaScript string can hold. */
const MAX_REPLY_BYTES = 400 * 2 ** 20;

/** Sends single requests to one API server. Whatever goes wrong is a ClusterError, or the signal's reason. */
export class Transport {
  readonly server: string;
  readonly #route: string;
  readonly #compress: boolean;
  readonly #credentials: Credentials;

  constructor(
    first: Context,
    reread: () => Context,
    readonly timeoutSeconds: number,
  ) {
    const server = serverOf(first);
    if (!server) throw new ClusterError("kubeconfig", `The kubeconfig's context "${first.name}" names no valid server`);
    const url = new URL(server);
    const proxyUrl = first.cluster?.["proxy-url"] || proxyFromEnvironment(url);
    const proxy = proxyUrl && URL.parse(proxyUrl)?.host;
    if (proxyUrl && !proxy) throw new ClusterError("kubeconfig", `The proxy for ${server} is not a valid URL`);
    this.server = server;
    this.#route = proxy ? `${server} through the proxy ${proxy}` : server;
    // On loopback, compressing costs both ends more time than it saves.
    this.#compress = !first.cluster?.["disable-compression"] && !isLoopback(url);
    const sameServer = (): Context => {
      const latest = reread();
      if (serverOf(latest) === server) return latest;
      throw new ClusterError("kubeconfig", `The context "${first.name}" now names another server; restart Gatewatch`);
    };
    this.#credentials = new Credentials(sameServer, { server, proxyUrl }, timeoutSeconds, (to, path, form) => {
      const other = new Transport(to, () => to, timeoutSeconds);
      return other.send({ path, method: form && "POST", body: form }).finally(() => other.close());
    });
  }

  /** With `onData`, a successful reply is handed over as it arrives, starting with an empty chunk. */
  async send(request: Request, onData?: (chunk: Buffer) => void): Promise<Reply> {
    for (let renewed = false; ; renewed = true) {
      const session = await untilAborted(this.#credentials.session(), request.signal);
      const reply = await this.#exchange(session, request, onData).catch((error: unknown) => {
        request.signal?.throwIfAborted();
        const failure = connectionError(error, this.#route);
        if (failure.code === "tls") this.#credentials.discard(session);
        throw failure;
      });
      if (reply.status !== 401 || renewed) return reply;
      this.#credentials.discard(session);
    }
  }

  close(): void {
    this.#credentials.close();
  }

  #exchange({ agent, headers, auth }: Session, request: Request, onData?: (chunk: Buffer) => void): Promise<Reply> {
    const { path, method, accept = "application/json", body, timeoutSeconds = this.timeoutSeconds, signal } = request;
    const [type, text] =
      body instanceof URLSearchParams ? ["x-www-form-urlencoded", body.toString()] : ["json", JSON.stringify(body)];
    const outgoing = (this.server.startsWith("https:") ? https : http).request(this.server + path, {
      method,
      agent,
      auth,
      headers: {
        ...headers,
        accept,
        "user-agent": "gatewatch",
        ...(this.#compress && { "accept-encoding": "gzip" }),
        ...(body !== undefined && { "content-type": `application/${type}` }),
      },
    });
    const timers: NodeJS.Timeout[] = [];
    const reply = new Promise<Reply>((resolve, reject) => {
      const giveUp = (seconds: number, what: string): NodeJS.Timeout => {
        const error = (): Error => new ClusterError("timeout", `Timed out: ${this.#route} ${what} ${seconds} s`);
        const timer = setTimeout(() => reject(error()), seconds * 1000);
        timers.push(timer);
        return timer;
      };
      const silence = giveUp(timeoutSeconds, "sent nothing for");
      giveUp(timeoutSeconds * 3, "did not finish its reply within");

      async function read(incoming: IncomingMessage): Promise<Reply> {
        const { statusCode: status = 0, headers: received, headersDistinct } = incoming;
        const stream: Readable =
          received["content-encoding"] === "gzip" ? pipeline(incoming, createGunzip(), () => {}) : incoming;
        const chunks: Buffer[] = [];
        const streamed = status === 200 ? onData : undefined;
        let size = 0;
        streamed?.(Buffer.alloc(0));
        // A long list comes in thousands of chunks, and `for await` would make promises for each.
        stream.on("data", (chunk: Buffer) => {
          try {
            silence.refresh();
            if (size === 0 && status === 200) request.onStart?.(chunk);
            if (streamed) streamed(chunk);
            else if ((size += chunk.length) <= MAX_REPLY_BYTES) chunks.push(chunk);
            else throw new ClusterError("server", `The reply is larger than ${MAX_REPLY_BYTES / 2 ** 20} MiB`);
          } catch (error) {
            stream.destroy(error as Error);
          }
        });
        await finished(stream);
        const bytes = Buffer.concat(chunks);
        return {
          status,
          headers: received,
          // Node reads every header as Latin-1, and the API server writes UTF-8.
          warnings: (headersDistinct.warning ?? []).map((header) => Buffer.from(header, "latin1").toString()),
          body: (request.abridge?.(bytes) ?? bytes).toString(),
        };
      }
      outgoing.on("error", reject).on("response", (incoming) => void read(incoming).then(resolve, reject));
      outgoing.end(text);
    });
    return untilAborted(reply, signal)
      .catch((error: unknown) => {
        outgoing.destroy();
        throw error;
      })
      .finally(() => timers.forEach(clearTimeout));
  }
}

function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort, { once: true });
    void work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

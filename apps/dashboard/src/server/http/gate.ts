import type { Runtime } from "@gatewatch/runtime";
import { type Visitor, VISITOR_HEADER } from "../visitor.ts";
import type { Access } from "./access.ts";
import { setSecurityHeaders } from "./headers.ts";
import { whyForeign } from "./hosts.ts";
import type { Handler } from "./pages.ts";
import { localPath, redirect, refuse } from "./replies.ts";
import { type Exchange, SignIn } from "./sign-in.ts";

/** The probe, and the sign-in page with the build's files. None holds anything about a cluster. */
const PUBLIC_PATH = /^\/(api\/health|sign-in|icon\.svg|_next\/static(\/[\w.~-]+)+)$/;
const PUBLIC_HEADERS = ["host", "cookie", "accept-encoding", "if-none-match", "content-security-policy"];
const FOR_PROGRAMS = /^\/(api\/|metrics$)/;

/** Puts the guards before `pages`. Next's own middleware would miss static files, and buffer uploads. */
export function guard(pages: Handler, access: Access, log: Runtime["log"]): Handler {
  const methods = { token: access.token !== undefined, oidc: access.oidc !== undefined };
  const signIn = methods.token || methods.oidc ? new SignIn(access, log) : undefined;

  function pass({ request, response }: Exchange, visitor: Visitor): Promise<void> {
    request.headers[VISITOR_HEADER] = JSON.stringify(visitor);
    return pages(request, response);
  }

  async function serveSignedOut(exchange: Exchange): Promise<void> {
    const { request, response, url } = exchange;
    const path = url.pathname + url.search;
    const reads = request.method === "GET" || request.method === "HEAD";
    if (reads && PUBLIC_PATH.test(url.pathname)) {
      // Next sees the path that was checked, and none of the headers that steer its router.
      request.url = path;
      for (const name of Object.keys(request.headers)) if (!PUBLIC_HEADERS.includes(name)) delete request.headers[name];
      return pass(exchange, { status: "signed-out", ...methods });
    }
    if (reads && !FOR_PROGRAMS.test(url.pathname)) {
      return redirect(response, `/sign-in?${new URLSearchParams({ next: path })}`);
    }
    refuse(response.setHeader("www-authenticate", "Bearer"), 401, "Sign in, or send the access token as a Bearer.");
  }

  const route: Handler = async (request, response) => {
    setSecurityHeaders(request, response);
    const foreign = whyForeign(request.headers, request.socket.localAddress ?? "", access);
    if (foreign) return refuse(response, 403, foreign);
    if (!request.url?.startsWith("/")) return refuse(response, 400, "Gatewatch is not a proxy.");

    const url = new URL((access.publicUrl?.origin ?? `http://${request.headers.host}`) + request.url);
    const exchange = { request, response, url };
    if (await signIn?.handle(exchange)) return;
    if (signIn && !signIn.admits(exchange)) return serveSignedOut(exchange);
    if (url.pathname === "/sign-in") return redirect(response, localPath(url.searchParams.get("next")));
    return pass(exchange, { status: signIn ? "signed-in" : "open" });
  };

  // A form that is too large brings its own status.
  return (request, response) =>
    route(request, response).catch(({ status = 500, message }: Error & { status?: number }) => {
      if (status >= 500) log.error({ error: message }, "request failed");
      refuse(response, status, status >= 500 ? "The request failed." : message);
    });
}

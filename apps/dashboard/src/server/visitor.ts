/** What the gate tells the pages about a request. It overwrites whatever a client sent under this name. */
export const VISITOR_HEADER = "x-gatewatch-visitor";

export type Visitor = { status: "open" | "signed-in" } | { status: "signed-out"; token: boolean; oidc: boolean };

export type SignInError = "token" | "expired" | "provider" | "not-allowed";

export function visitorIn(headers: Pick<Headers, "get">): Visitor {
  return JSON.parse(headers.get(VISITOR_HEADER) ?? '{"status":"open"}') as Visitor;
}

import { headers } from "next/headers";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { Button, buttonClass } from "@/components/button.tsx";
import { Card } from "@/components/card.tsx";
import { Field, Input } from "@/components/inputs.tsx";
import { Notice } from "@/components/states.tsx";
import { type SignInError, visitorIn } from "@/server/visitor.ts";
import { Logo } from "@/shell/logo.tsx";
import { TabTitle } from "@/shell/tab-title.tsx";
import type { Query } from "@/shell/versions.ts";

const ERRORS = new Map<unknown, string>(
  Object.entries({
    token: "That is not the access token.",
    expired: "The sign-in took too long, or began at another address. Try again.",
    provider: "Your identity provider did not complete the sign-in. Gatewatch’s log has the cause.",
    "not-allowed": "Your account is not among those that may use this Gatewatch.",
  } satisfies Record<SignInError, string>),
);

export default async function SignInPage({ searchParams }: { searchParams: Promise<Query> }): Promise<ReactNode> {
  const visitor = visitorIn(await headers());
  if (visitor.status !== "signed-out") notFound();
  const query = await searchParams;
  const [next, error] = [String(query.next ?? "/"), ERRORS.get(query.error)];
  return (
    <main className="flex min-h-dvh flex-col items-center justify-center gap-6 bg-canvas px-4 pt-8 pb-[14vh]">
      <TabTitle page="Sign in" />
      <Logo />
      <Card className="flex w-full max-w-sm flex-col gap-5 p-6">
        <div>
          <h1 className="text-lg font-semibold tracking-tight">Sign in</h1>
          <p className="mt-1 text-muted">See what stands between your clusters and their next upgrade.</p>
        </div>
        {error && <Notice tone="blocker" title={error} />}
        {visitor.oidc && (
          <a href={`/sign-in/oidc?${new URLSearchParams({ next })}`} className={buttonClass({ variant: "primary" })}>
            Continue with single sign-on
          </a>
        )}
        {visitor.oidc && visitor.token && (
          <p className="flex items-center gap-3 text-xs text-faint before:flex-1 before:border-t after:flex-1 after:border-t">
            or
          </p>
        )}
        {visitor.token && (
          <form method="post" action="/sign-in" className="flex flex-col gap-3">
            <input type="hidden" name="next" value={next} />
            <Field label="Access token">
              <Input name="token" type="password" autoComplete="current-password" required />
            </Field>
            <Button type="submit" variant={visitor.oidc ? "secondary" : "primary"}>
              Sign in
            </Button>
          </form>
        )}
      </Card>
      <p className="text-center text-xs text-faint">No access? Ask whoever runs this Gatewatch.</p>
    </main>
  );
}

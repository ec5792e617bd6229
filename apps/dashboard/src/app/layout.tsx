import type { Metadata } from "next";
import { cookies, headers } from "next/headers";
import type { ReactNode } from "react";
import { getRuntime } from "@/server/runtime.ts";
import { visitorIn } from "@/server/visitor.ts";
import { Providers } from "@/shell/providers.tsx";
import { Shell } from "@/shell/shell.tsx";
import "./globals.css";

export const metadata: Metadata = {
  description: "Finds the admission webhooks and policies that will stall a Kubernetes upgrade",
};

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const theme = (await cookies()).get("gatewatch-theme")?.value ?? "system";
  // The shell holds the clusters' state, which is not for someone who has yet to sign in.
  const signedOut = visitorIn(await headers()).status === "signed-out";
  const runtime = await getRuntime();
  return (
    <html lang="en" data-theme={theme}>
      <body>
        {signedOut ? (
          children
        ) : (
          <Providers state={runtime.state()}>
            <Shell theme={theme}>{children}</Shell>
          </Providers>
        )}
      </body>
    </html>
  );
}

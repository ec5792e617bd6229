import type { ReactNode } from "react";
import { PageHeader } from "@/components/page-header.tsx";
import { explain } from "@/diagnose/explain.ts";
import { getSelection, type PageProps } from "@/shell/selection.ts";
import { PasteBox } from "./paste-box.tsx";

export default async function DiagnosePage({ searchParams }: PageProps): Promise<ReactNode> {
  const text = [(await searchParams).q].flat().at(-1) ?? "";
  const { report, getSnapshot } = await getSelection(searchParams);
  const explanations = text ? explain(text, report, await getSnapshot()) : [];
  return (
    <div className="mx-auto max-w-4xl">
      <PageHeader
        title="Paste an error"
        description="From kubectl, Helm, a provider or a control-plane log, noise and all. It goes only to this server, and is not stored."
      />
      <PasteBox key={text} initial={{ text, explanations }} />
    </div>
  );
}

import { allGuides, type Guide } from "@gatewatch/guides";
import type { Report } from "@gatewatch/readiness";
import { BookOpen, CircleArrowUp, Hammer, type LucideIcon, Stethoscope } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, SEVERITY_LABELS } from "@/components/badge.tsx";
import { buttonClass } from "@/components/button.tsx";
import { Card, Section } from "@/components/card.tsx";
import { Link } from "@/components/link.tsx";
import { PageHeader } from "@/components/page-header.tsx";
import { plural } from "@/components/text.tsx";
import { getSelection, type PageProps } from "@/shell/selection.ts";
import { findingsFor } from "./_components/applies-to.tsx";

const TOPICS: { topic: Guide["topic"]; title: string; icon: LucideIcon }[] = [
  { topic: "Upgrade", title: "Get through an upgrade", icon: CircleArrowUp },
  { topic: "Diagnose", title: "Something is broken", icon: Stethoscope },
  { topic: "Build", title: "Write webhooks and policies", icon: Hammer },
  { topic: "Understand", title: "Learn the basics", icon: BookOpen },
];

function GuideCard({ guide, icon: Icon, report }: { guide: Guide; icon: LucideIcon; report?: Report }): ReactNode {
  const open = findingsFor(guide, report).filter(({ accepted }) => !accepted);
  const counts = (["blocker", "warning"] as const)
    .map((tone) => ({ tone, count: open.filter(({ severity }) => severity === tone).length }))
    .filter(({ count }) => count > 0);
  return (
    <Card className="relative flex flex-col gap-1 p-4 hover:border-line-strong hover:bg-sunken">
      <h3 className="flex gap-2 font-semibold">
        <Icon className="mt-0.5 text-faint" />
        <Link href={`/guides/${guide.slug}`} className="after:absolute after:inset-0">
          {guide.title}
        </Link>
      </h3>
      <p className="text-muted">{guide.summary}</p>
      {counts.length > 0 && (
        <p className="mt-auto flex flex-wrap items-center gap-1.5 pt-2 text-xs text-faint">
          {counts.map(({ tone, count }) => (
            <Badge key={tone} tone={tone} icon>
              {plural(count, SEVERITY_LABELS[tone].toLowerCase())}
            </Badge>
          ))}
          in this cluster
        </p>
      )}
    </Card>
  );
}

export default async function GuidesPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { report } = await getSelection(searchParams);
  return (
    <>
      <PageHeader
        title="Guides"
        description="Why admission control breaks clusters, and what to do about it. The examples are tested against a real API server."
        actions={
          <Link href="/guides/diagnose" className={buttonClass({ variant: "primary" })}>
            <Stethoscope /> Paste an error
          </Link>
        }
      />
      <div className="flex flex-col gap-7">
        {TOPICS.map(({ topic, title, icon }) => (
          <Section key={topic} title={title}>
            <div className="grid gap-3 md:grid-cols-2 xl:grid-cols-3">
              {allGuides()
                .filter((guide) => guide.topic === topic)
                .map((guide) => (
                  <GuideCard key={guide.slug} guide={guide} icon={icon} report={report} />
                ))}
            </div>
          </Section>
        ))}
      </div>
    </>
  );
}

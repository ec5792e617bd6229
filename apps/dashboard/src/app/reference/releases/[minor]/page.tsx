import { addMinors, compareMinors, gateChanges, type Minor, REMOVED_APIS, VERSIONS } from "@gatewatch/reference";
import { RELEASE_NOTES } from "@gatewatch/reference/notes";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/button.tsx";
import { Card, Section } from "@/components/card.tsx";
import { Link } from "@/components/link.tsx";
import { PageHeader } from "@/components/page-header.tsx";
import { Notice } from "@/components/states.tsx";
import { plural } from "@/components/text.tsx";
import { getSelection, type PageProps } from "@/shell/selection.ts";
import { ApiTable } from "../../_components/api-table.tsx";
import { apiUsers } from "../../_components/in-cluster.ts";
import { apiAnchor, releaseHref } from "../../_components/links.ts";
import { PathBadge, ReleaseDate } from "../../_components/release-facts.tsx";
import { describeVerification, VerificationBadge } from "../../_components/verification.tsx";
import { gateReasons, partsOf, type Scan } from "./_components/entries.ts";
import { EntryList } from "./_components/entry-list.tsx";
import { GateChanges } from "./_components/gate-changes.tsx";

type Props = PageProps<{ minor: string }>;

interface PageSection {
  id: string;
  title: string;
  description?: string;
  /** How many of its items affect the scanned cluster. */
  marks: number;
  content: ReactNode;
}

async function versionOf({ params }: Props): Promise<Minor> {
  const { minor } = await params;
  return VERSIONS.find((version) => version === minor) ?? notFound();
}

/** The cluster, judged for this release whatever target the user has chosen. */
async function scanFor(version: Minor, { searchParams }: Props): Promise<Scan | undefined> {
  const { report, getSnapshot } = await getSelection(searchParams.then((query) => ({ ...query, target: version })));
  const snapshot = await getSnapshot();
  return report && snapshot && { snapshot, findings: report.findings.filter(({ hops }) => hops.includes(version)) };
}

function sectionsOf(version: Minor, scan?: Scan): PageSection[] {
  const apis = REMOVED_APIS.filter(({ removedIn }) => removedIn === version);
  const uses = apiUsers(scan?.snapshot);
  const changes = gateChanges(addMinors(version, -1), version);
  const affected = changes.map(({ name }) => name).filter((name) => scan && gateReasons(name, scan).length > 0);
  return [
    ...partsOf(version, RELEASE_NOTES[version]!, scan).map(({ entries, ...part }) => ({
      ...part,
      marks: entries.filter(({ reasons }) => reasons.length > 0).length,
      content: <EntryList entries={entries} />,
    })),
    {
      id: "apis",
      title: "Removed APIs",
      marks: apis.filter((api) => uses[apiAnchor(api)]).length,
      content:
        apis.length > 0 ? (
          <ApiTable label={`APIs removed in ${version}`} apis={apis} uses={uses} />
        ) : (
          <Card className="px-4 py-3 text-muted">{version} removes no API version.</Card>
        ),
    },
    {
      id: "gates",
      title: "Gate changes",
      description: `Computed by comparing ${addMinors(version, -1)} with ${version}.`,
      marks: affected.length,
      content: <GateChanges changes={changes} affected={affected} />,
    },
    {
      id: "sources",
      title: "How this was verified",
      marks: 0,
      content: (
        <Card className="px-4 py-3 text-muted">
          {describeVerification(version)} The notes were checked against the release team's notes and the Kubernetes
          documentation.
        </Card>
      ),
    },
  ];
}

export default async function ReleasePage(props: Props): Promise<ReactNode> {
  const version = await versionOf(props);
  const { date, summary } = RELEASE_NOTES[version]!;
  const [{ report }, scan] = await Promise.all([getSelection(props.searchParams), scanFor(version, props)]);
  const sections = sectionsOf(version, scan);
  const marks = sections.reduce((sum, section) => sum + section.marks, 0);
  const isAhead = report && compareMinors(version, report.current) > 0;

  return (
    <>
      <PageHeader
        title={`Kubernetes ${version}`}
        description={summary}
        back={{ href: "/reference/releases", label: "Releases" }}
        actions={[addMinors(version, -1), addMinors(version, 1)].map(
          (other, index) =>
            VERSIONS.includes(other) && (
              <Link key={other} href={releaseHref(other)} className={buttonClass()}>
                {index === 0 ? `← ${other}` : `${other} →`}
              </Link>
            ),
        )}
      >
        <PathBadge version={version} report={report} />
        <VerificationBadge version={version} />
        <ReleaseDate date={date} />
      </PageHeader>
      <div className="grid items-start gap-x-10 gap-y-6 xl:grid-cols-[minmax(0,56rem)_14rem]">
        <nav
          aria-label="On this page"
          className="flex flex-wrap gap-x-4 gap-y-1 xl:sticky xl:top-20 xl:order-last xl:flex-col"
        >
          {sections.map(({ id, title, marks }) => (
            <a key={id} href={`#${id}`} className="flex justify-between gap-1.5 py-0.5 text-muted hover:text-ink">
              {title}
              {marks > 0 && (
                <span className="rounded bg-warning-soft px-1.5 text-xs/5 font-medium text-warning">{marks}</span>
              )}
            </a>
          ))}
        </nav>
        <div className="min-w-0 space-y-8">
          {report && (
            <Notice
              tone={marks > 0 && isAhead ? "warning" : "info"}
              title={`${marks > 0 ? plural(marks, "item") : "Nothing"} here ${marks > 1 ? "are" : "is"} known to affect ${report.source.name}`}
              action={
                isAhead && (
                  <Link href={`/readiness?target=${version}`} className={buttonClass({ size: "sm" })}>
                    Readiness for {version}
                  </Link>
                )
              }
            >
              {!isAhead && `It is already on ${report.current}. `}
              An unmarked item may still apply, since a scan does not see every setting of the nodes and the control
              plane.
            </Notice>
          )}
          {sections.map(({ id, title, description, content }) => (
            <Section key={id} id={id} title={title} description={description}>
              {content}
            </Section>
          ))}
        </div>
      </div>
    </>
  );
}

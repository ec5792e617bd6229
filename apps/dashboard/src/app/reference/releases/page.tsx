import { addMinors, gateChanges, REMOVED_APIS, REMOVED_FLAGS, VERSIONS } from "@gatewatch/reference";
import { RELEASE_NOTES } from "@gatewatch/reference/notes";
import type { ReactNode } from "react";
import { Card } from "@/components/card.tsx";
import { Link } from "@/components/link.tsx";
import { PageHeader } from "@/components/page-header.tsx";
import { plural } from "@/components/text.tsx";
import { getSelection, type PageProps } from "@/shell/selection.ts";
import { releaseHref } from "../_components/links.ts";
import { PathBadge, ReleaseDate } from "../_components/release-facts.tsx";
import { VerificationBadge } from "../_components/verification.tsx";

export default async function ReleasesPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { report } = await getSelection(searchParams);
  return (
    <>
      <PageHeader
        title="Releases"
        description="A control plane moves one minor at a time, so read the notes of each release on your way."
      />
      <Card className="overflow-hidden">
        <ul className="divide-y">
          {VERSIONS.toReversed().map((version) => {
            const { date, summary } = RELEASE_NOTES[version]!;
            const removed = Object.entries({
              API: REMOVED_APIS.filter(({ removedIn }) => removedIn === version),
              gate: gateChanges(addMinors(version, -1), version).filter(({ after }) => !after),
              flag: REMOVED_FLAGS.filter(({ removedIn }) => removedIn === version),
            }).flatMap(([noun, { length }]) => (length > 0 ? plural(length, noun) : []));
            return (
              <li key={version}>
                <Link
                  href={releaseHref(version)}
                  className="grid gap-x-4 gap-y-1 px-4 py-3 -outline-offset-2 hover:bg-sunken md:grid-cols-[8rem_1fr_auto]"
                >
                  <span className="flex items-baseline gap-x-2 md:flex-col">
                    <span className="text-base font-semibold">{version}</span>
                    <ReleaseDate date={date} />
                  </span>
                  <span className="min-w-0">
                    <span className="block">{summary}</span>
                    <span className="text-xs text-faint">Removes {new Intl.ListFormat("en-GB").format(removed)}</span>
                  </span>
                  <span className="flex flex-wrap items-start gap-1.5">
                    <PathBadge version={version} report={report} />
                    <VerificationBadge version={version} />
                  </span>
                </Link>
              </li>
            );
          })}
        </ul>
      </Card>
    </>
  );
}

import {
  ADMISSION_PLUGINS,
  FEATURE_GATES,
  NEWEST_VERSION,
  OLDEST_VERSION,
  REMOVED_APIS,
  VERSIONS,
} from "@gatewatch/reference";
import { Puzzle, ScrollText, ToggleRight, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { Card, Section } from "@/components/card.tsx";
import { Link } from "@/components/link.tsx";
import { PageHeader } from "@/components/page-header.tsx";
import { releaseHref } from "./_components/links.ts";
import { describeVerification, VerificationBadge } from "./_components/verification.tsx";

const PARTS = [
  {
    path: "plugins",
    icon: Puzzle,
    title: `${ADMISSION_PLUGINS.length} admission plugins`,
    text: "The chain of each version, what every plugin does, and the flags that turn it on.",
  },
  {
    path: "feature-gates",
    icon: ToggleRight,
    title: `${FEATURE_GATES.length} feature gates`,
    text: "Stage, default, lock and removal over time, beside your cluster's live value.",
  },
  {
    path: "removed-apis",
    icon: Unplug,
    title: `${REMOVED_APIS.length} removed APIs`,
    text: "When each was deprecated, when it stops being served, and what replaces it.",
  },
  {
    path: "releases",
    icon: ScrollText,
    title: `${VERSIONS.length} releases`,
    text: "What to do before each upgrade, with the items that affect your cluster marked.",
  },
];

export default function ReferencePage(): ReactNode {
  return (
    <>
      <PageHeader
        title="Reference"
        description={`What changes from Kubernetes ${OLDEST_VERSION} to ${NEWEST_VERSION}. The checks use this same data.`}
      />
      <div className="mb-8 grid gap-3 sm:grid-cols-2 xl:grid-cols-4">
        {PARTS.map(({ path, icon: Icon, title, text }) => (
          <Link
            key={path}
            href={`/reference/${path}`}
            className="rounded-lg border bg-surface p-4 shadow-card hover:border-line-strong"
          >
            <Icon className="mb-3 text-accent" />
            <span className="block text-base font-medium">{title}</span>
            <span className="text-muted">{text}</span>
          </Link>
        ))}
      </div>
      <Section
        title="How each version was verified"
        description="A default can change within a minor, so a cluster's live value counts for more than this data."
      >
        <Card>
          <ul className="divide-y">
            {VERSIONS.toReversed().map((version) => (
              <li
                key={version}
                className="grid grid-cols-[3rem_1fr] gap-x-3 gap-y-1 px-4 py-2.5 md:grid-cols-[3rem_10rem_1fr]"
              >
                <Link href={releaseHref(version)} className="link font-medium">
                  {version}
                </Link>
                <span className="flex">
                  <VerificationBadge version={version} />
                </span>
                <p className="col-span-2 text-muted md:col-span-1">{describeVerification(version)}</p>
              </li>
            ))}
          </ul>
        </Card>
      </Section>
    </>
  );
}

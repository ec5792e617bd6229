import { allGuides, findGuide, type Guide } from "@gatewatch/guides";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { Disclosure } from "@/components/disclosure.tsx";
import { Link } from "@/components/link.tsx";
import { PageHeader } from "@/components/page-header.tsx";
import { getSelection, type PageProps } from "@/shell/selection.ts";
import { AppliesTo, findingsFor } from "../_components/applies-to.tsx";
import { Article } from "../_components/article.tsx";
import { Contents } from "../_components/contents.tsx";

type Props = PageProps<{ slug: string }>;

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  const guide = findGuide((await params).slug);
  return { description: guide?.summary };
}

function Neighbour({ label, guide }: { label: string; guide?: Guide }): ReactNode {
  if (!guide) return <span />;
  return (
    <Link href={`/guides/${guide.slug}`} className="rounded-lg border px-3.5 py-2.5 last:text-right hover:bg-sunken">
      <span className="block text-xs text-faint">{label}</span>
      <span className="font-medium">{guide.title}</span>
    </Link>
  );
}

export default async function GuidePage({ params, searchParams }: Props): Promise<ReactNode> {
  const guide = findGuide((await params).slug) ?? notFound();
  const { cluster, report } = await getSelection(searchParams);
  const position = allGuides().indexOf(guide);
  const contents = <Contents sections={guide.sections.map(({ id, title, depth }) => ({ id, title, depth }))} />;

  return (
    <div className="mx-auto grid max-w-3xl grid-cols-1 gap-x-12 xl:max-w-none xl:grid-cols-[minmax(0,48rem)_15rem] xl:justify-center">
      <div>
        <PageHeader title={guide.title} description={guide.summary} back={{ href: "/guides", label: "Guides" }} />
        <AppliesTo guide={guide} cluster={cluster?.name} report={report} />
        <Disclosure summary="On this page" className="mt-4 xl:hidden print:hidden">
          {contents}
        </Disclosure>

        <article className="mt-6 flex flex-col gap-4 text-base/6.5 text-ink/90">
          <Article guide={guide} findings={findingsFor(guide, report)} />
        </article>

        <section className="mt-10 border-t pt-6 text-muted">
          <h2 className="mb-2 font-semibold text-ink">Sources</h2>
          <ul className="space-y-1">
            {guide.sources.map(({ title, url }) => (
              <li key={url}>
                <a href={url} rel="noreferrer" className="link">
                  {title}
                </a>
              </li>
            ))}
          </ul>
          <p className="mt-3 text-xs">
            The outcome under an example is what a real API server does with it, and is checked by a test.
          </p>
        </section>
        <nav aria-label="More guides" className="mt-8 grid gap-3 sm:grid-cols-2 print:hidden">
          <Neighbour label="Previous" guide={allGuides()[position - 1]} />
          <Neighbour label="Next" guide={allGuides()[position + 1]} />
        </nav>
      </div>

      <nav aria-label="On this page" className="max-xl:hidden print:hidden">
        <div className="sticky top-20 max-h-[calc(100dvh-6rem)] overflow-y-auto pl-px">
          <p className="mb-2 eyebrow">On this page</p>
          {contents}
        </div>
      </nav>
    </div>
  );
}

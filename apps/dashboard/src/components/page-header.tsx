import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { TabTitle } from "@/shell/tab-title.tsx";
import { Link } from "./link.tsx";

interface Props {
  title: string;
  /** What the browser's tab calls the page, if not by its title. */
  tab?: string;
  badge?: ReactNode;
  description?: ReactNode;
  back?: { href: string; label: string };
  actions?: ReactNode;
  /** Badges and the like, under the title. */
  children?: ReactNode;
}

export function PageHeader({ title, tab = title, badge, description, back, actions, children }: Props): ReactNode {
  return (
    <header className="mb-6 flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <TabTitle page={tab} />
      <div className="min-w-0 flex-1 basis-80">
        {back && (
          <Link href={back.href} className="mb-2 -ml-1 inline-flex items-center gap-0.5 text-muted hover:text-ink">
            <ChevronLeft /> {back.label}
          </Link>
        )}
        <h1 className="flex flex-wrap items-center gap-x-3 text-[1.375rem]/7 font-semibold tracking-tight wrap-anywhere">
          {title} {badge}
        </h1>
        {description && <p className="mt-1 max-w-3xl text-muted">{description}</p>}
        {children && <div className="mt-2.5 flex flex-wrap items-center gap-2">{children}</div>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </header>
  );
}

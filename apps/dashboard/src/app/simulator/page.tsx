import type { ReactNode } from "react";
import { PageHeader } from "@/components/page-header.tsx";
import { Simulator } from "./_components/simulator.tsx";

export default function SimulatorPage(): ReactNode {
  return (
    <>
      <PageHeader
        title="Simulator"
        description="What happens to this request? Follow it through admission, and edit it or a policy to see what changes."
      />
      <Simulator />
    </>
  );
}

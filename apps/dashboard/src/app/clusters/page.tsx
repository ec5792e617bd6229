import type { ReactNode } from "react";
import { Fleet } from "./_components/fleet.tsx";

export default function ClustersPage(): ReactNode {
  return <Fleet />;
}

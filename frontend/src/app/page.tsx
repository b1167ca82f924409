"use client";

import dynamic from "next/dynamic";
import type { ReactNode } from "react";

const App = dynamic(() => import("@/features/shell/app").then(({ App }) => App), { ssr: false });

export default function Page(): ReactNode {
  return <App />;
}

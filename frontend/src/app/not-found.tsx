import type { ReactNode } from "react";

export default function NotFound(): ReactNode {
  return (
    <main className="flex h-dvh flex-col items-center justify-center gap-2">
      <h1 className="font-semibold text-lg">There is no such page</h1>
      <a className="link" href="/">
        Go to Hushport
      </a>
    </main>
  );
}

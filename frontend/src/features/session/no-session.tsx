import type { ReactNode } from "react";
import { Copyable } from "@/components/copyable";
import { Logo } from "@/components/glyph";

const wording = {
  offline: {
    title: "Hushport is not running",
    text: "Start it from a terminal, or open the desktop app. This page comes back by itself.",
  },
  "signed-out": {
    title: "This browser is not signed in",
    text: "Run this in a terminal, or open the desktop app. Each link that it makes signs in once.",
  },
};

export function NoSession({ reason }: { reason: keyof typeof wording }): ReactNode {
  return (
    <main className="flex h-dvh items-center justify-center p-6">
      <div className="card flex w-sm flex-col items-center rounded-xl p-8 text-center shadow-control">
        <Logo className="size-11" />
        <h1 className="mt-5 font-semibold text-lg tracking-tight">{wording[reason].title}</h1>
        <p className="mt-1.5 mb-5 text-balance text-soft">{wording[reason].text}</p>
        <Copyable label="command" text="hushport open" />
      </div>
    </main>
  );
}

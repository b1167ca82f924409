import type { ToolChange } from "@hushport/agent-runtime/contracts/tool-review";
import type { ReactNode } from "react";

type Lines = ToolChange["diff"];

const looks = {
  same: { Tag: "div", sign: " ", className: "text-soft" },
  added: { Tag: "ins", sign: "+", className: "bg-good/10 text-good" },
  removed: { Tag: "del", sign: "-", className: "bg-bad/8 text-bad" },
} as const;

export function linesOfPatch(patch: string): Lines {
  const lines = patch.trimEnd().split(/\r?\n/);
  const firstHunk = lines.findIndex((line) => line.startsWith("@@"));
  return lines
    .slice(Math.max(firstHunk, 0))
    .filter((line) => !line.startsWith("\\"))
    .map((line) => ({
      change: line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "same",
      text: line.startsWith("@@") ? line.replaceAll("@@", "").trim() : line.slice(1),
    }));
}

export function Diff({ lines }: { lines: Lines }): ReactNode {
  return (
    <div className="code bg-sunken py-2">
      {lines.map(({ change, text }, index) => {
        const { Tag, sign, className } = looks[change];
        return (
          <Tag key={index} className={`flex gap-3 px-3 no-underline ${className}`}>
            <span className="select-none">{sign}</span>
            <span className="min-w-0">{text.replace(/\n$/, "")}</span>
          </Tag>
        );
      })}
    </div>
  );
}

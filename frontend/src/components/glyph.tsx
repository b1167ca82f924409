import type { ReactNode } from "react";

const hues = [150, 185, 225, 255, 285, 315, 345, 80];

export function Glyph({ name, large, muted }: { name: string; large?: boolean; muted?: boolean }): ReactNode {
  const letters = [...name.trim()];
  const hue = hues[letters.reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 9973, 7) % hues.length];
  const tone = (lightness: number, chroma: number): string => `oklch(${lightness} ${muted ? 0 : chroma} ${hue})`;
  return (
    <span
      aria-hidden
      className={`flex shrink-0 select-none items-center justify-center font-semibold uppercase ${large ? "size-11 rounded-xl text-lg" : "size-8 rounded-lg"}`}
      style={{
        background: `light-dark(${tone(0.945, 0.035)}, ${tone(0.3, 0.055)})`,
        color: `light-dark(${tone(0.43, 0.12)}, ${tone(0.85, 0.1)})`,
      }}
    >
      {letters[0]}
    </span>
  );
}

export function Logo({ className }: { className: string }): ReactNode {
  return <img src="/icon.svg" alt="" className={className} />;
}

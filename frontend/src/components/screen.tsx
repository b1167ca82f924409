import type { ReactNode } from "react";

export function Screen(props: {
  title: string;
  aside?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <>
      <header className="flex h-13 shrink-0 items-center gap-2.5 border-b px-5">
        <h1 className="font-semibold text-base tracking-tight">{props.title}</h1>
        {props.aside}
        <div className="ml-auto flex gap-2">{props.actions}</div>
      </header>
      {props.children}
    </>
  );
}

export function Toolbar({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex shrink-0 items-center gap-2 border-b px-5 py-2.5">{children}</div>;
}

export function Reading({ children }: { children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
    <div tabIndex={0} className="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2">
      <div className="mx-auto max-w-4xl space-y-8 px-5 py-7">{children}</div>
    </div>
  );
}

export function Section(props: { title: string; text?: string; action?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section className="space-y-3">
      <div className="flex items-end gap-4">
        <div className="min-w-0 flex-1">
          <h2 className="font-semibold">{props.title}</h2>
          {props.text && <p className="text-soft">{props.text}</p>}
        </div>
        {props.action}
      </div>
      {props.children}
    </section>
  );
}

export function Disclosure(props: { title: string; open?: boolean; children: ReactNode }): ReactNode {
  return (
    <details open={props.open}>
      <summary className="w-fit cursor-default rounded font-medium text-soft marker:text-[10px] hover:text-ink">
        <span className="pl-1">{props.title}</span>
      </summary>
      <div className="mt-3 space-y-4">{props.children}</div>
    </details>
  );
}

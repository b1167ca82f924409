import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, type LucideIcon, RotateCw, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";
import { Message } from "./notice";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  text: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, text, children }: EmptyProps): ReactNode {
  return (
    <div className="flex flex-1 flex-col items-center justify-center px-6 py-10 text-center">
      <span className="flex size-11 items-center justify-center rounded-xl border bg-sunken text-soft shadow-control">
        <Icon className="size-5" />
      </span>
      <h2 className="mt-4 font-semibold text-base">{title}</h2>
      <p className="wrap-anywhere mt-1 max-w-md text-balance text-soft">
        <Message text={text} />
      </p>
      {children && <div className="mt-5 flex gap-2">{children}</div>}
    </div>
  );
}

export const NoMatch = (): ReactNode => (
  <Empty icon={SearchX} title="Nothing matches" text="Try fewer words, or another filter." />
);

export function Skeleton(): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="flex-1 animate-pulse space-y-6 p-5">
      {["w-48", "w-64", "w-40"].map((width) => (
        <div key={width} className="flex items-center gap-3">
          <div className="size-8 rounded-lg bg-wash" />
          <div className="space-y-2">
            <div className="h-2.5 w-24 rounded bg-wash" />
            <div className={`h-2.5 rounded bg-wash ${width}`} />
          </div>
        </div>
      ))}
    </div>
  );
}

interface LoadedProps<T> {
  query: UseQueryResult<T>;
  what: string;
  children: (data: T) => ReactNode;
}

export function Loaded<T>({ query, what, children }: LoadedProps<T>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Skeleton />;
  return (
    <Empty icon={CircleAlert} title={`Could not load ${what}`} text={query.error.message}>
      <Button icon={RotateCw} busy={query.isFetching} onClick={() => query.refetch()}>
        Try again
      </Button>
    </Empty>
  );
}

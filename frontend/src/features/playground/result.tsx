import { Progress as Bar } from "@base-ui/react/progress";
import type { Progress } from "@hushport/agent-runtime/contracts/catalogue";
import type { JsonObject } from "@hushport/agent-runtime/contracts/common";
import * as Schema from "effect/Schema";
import type { ReactNode } from "react";
import { CopyButton } from "@/components/copyable";
import { Dot, ErrorNotice, Notice } from "@/components/notice";
import { duration, json, number } from "@/lib/format";
import type { CallState } from "./use-tool-call";

const SHOWN_CHARACTERS = 100_000;

const isText = Schema.is(Schema.Struct({ type: Schema.Literal("text"), text: Schema.String }));
const isTextResource = Schema.is(
  Schema.Struct({ resource: Schema.Struct({ uri: Schema.String, text: Schema.String }) }),
);
const isMedia = Schema.is(
  Schema.Struct({
    data: Schema.String,
    mimeType: Schema.String.check(Schema.isPattern(/^(image|audio)\/[\w.+-]+(;[\w =.+-]+)*$/i)),
  }),
);

function Text({ title, text }: { title?: string; text: string }): ReactNode {
  return (
    <div className="flex items-start gap-2 py-1.5 pr-1.5 pl-3">
      <div className="min-w-0 flex-1 py-1">
        {title && <h4 className="wrap-anywhere mb-1 font-medium text-soft text-xs">{title}</h4>}
        <pre className="code">{text.slice(0, SHOWN_CHARACTERS)}</pre>
        {text.length > SHOWN_CHARACTERS && (
          <p className="mt-2 text-soft text-xs">Cut at {number(SHOWN_CHARACTERS)} characters. Copy takes it all.</p>
        )}
      </div>
      <CopyButton label="text" text={text} />
    </div>
  );
}

function Part({ part }: { part: unknown }): ReactNode {
  if (isText(part)) return <Text text={part.text} />;
  if (isTextResource(part)) return <Text title={part.resource.uri} text={part.resource.text} />;
  if (!isMedia(part)) return <Text text={json(part)} />;
  const source = `data:${part.mimeType};base64,${part.data}`;
  return (
    <div className="p-3">
      {part.mimeType.toLowerCase().startsWith("image/") ? (
        <img src={source} alt="Returned by the tool" className="max-h-96 max-w-full rounded" />
      ) : (
        // biome-ignore lint/a11y/useMediaCaption: a tool's audio comes with none
        <audio src={source} controls className="max-w-full" />
      )}
    </div>
  );
}

function Answer({ result, ms }: { result: JsonObject; ms: number }): ReactNode {
  const { content, structuredContent, isError } = result;
  const parts: unknown[] = Array.isArray(content) ? content : [];
  return (
    <div className="card divide-y bg-sunken">
      <div role="status" className="flex h-9 items-center justify-between bg-panel px-3 font-medium">
        <Dot tone={isError ? "bad" : "good"}>{isError ? "The tool reported an error" : "Done"}</Dot>
        <span className="font-normal text-soft text-xs tabular-nums">{duration(ms)}</span>
      </div>
      {parts.map((part, index) => (
        <Part key={index} part={part} />
      ))}
      {structuredContent !== undefined && <Text title="Structured result" text={json(structuredContent)} />}
    </div>
  );
}

function Running({ progress }: { progress?: Progress }): ReactNode {
  const share = progress?.total ? Math.min(100, (100 * progress.progress) / progress.total) : null;
  return (
    <Bar.Root value={share} className="card space-y-2 p-3">
      <div className="flex justify-between gap-3">
        <Bar.Label className="truncate">{progress?.message ?? "Running…"}</Bar.Label>
        {progress && (
          <span className="shrink-0 text-soft tabular-nums">
            {progress.total ? `${progress.progress} of ${progress.total}` : progress.progress}
          </span>
        )}
      </div>
      <Bar.Track className="h-1 overflow-hidden rounded-full bg-line">
        <Bar.Indicator className="h-full bg-brand transition-[width] data-indeterminate:animate-pulse" />
      </Bar.Track>
    </Bar.Root>
  );
}

export function Result({ state }: { state: CallState }): ReactNode {
  if (state.phase === "running") return <Running progress={state.progress} />;
  if (state.phase === "cancelled") return <Notice>The call was cancelled.</Notice>;
  const { outcome, ms } = state;
  return outcome.ok ? <Answer result={outcome.result} ms={ms} /> : <ErrorNotice error={outcome.error} />;
}

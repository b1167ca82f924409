import type { Tool } from "@hushport/agent-runtime/contracts/catalogue";
import { showInvisible } from "@hushport/agent-runtime/contracts/invisible";
import { Play, Square } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button } from "@/components/button";
import { Segments } from "@/components/choice";
import { TextField } from "@/components/field";
import { Badge } from "@/components/notice";
import { Disclosure } from "@/components/screen";
import { json } from "@/lib/format";
import { useKeptState } from "@/lib/kept-state";
import { ParameterField } from "./parameter-field";
import { argumentsFromJson, argumentsOf, parametersOf } from "./parameters";
import { Result } from "./result";
import { useToolCall } from "./use-tool-call";

export function Playground({ id, tool, isOn }: { id: string; tool: Tool; isOn: boolean }): ReactNode {
  const [typed, setTyped] = useKeptState<ReadonlyMap<string, string>>(`form.${id}.${tool.name}`, new Map());
  const [raw, setRaw] = useKeptState<string | undefined>(`json.${id}.${tool.name}`, undefined);
  const [showsErrors, setShowsErrors] = useState(false);
  const { state, run, cancel } = useToolCall();
  const result = useRef<HTMLElement>(null);
  const phase = state?.phase;
  useEffect(() => {
    if (phase) result.current?.scrollIntoView({ block: "nearest" });
  }, [phase]);

  const parameters = parametersOf(tool.inputSchema);
  const form = argumentsOf(parameters, typed);
  const fromJson = raw === undefined ? undefined : argumentsFromJson(raw);
  const submit = (): void => {
    const isValid = fromJson ? !fromJson.error : form.errors.size === 0;
    setShowsErrors(!isValid);
    if (isValid && isOn && phase !== "running") void run({ id, tool: tool.name, args: (fromJson ?? form).args });
  };

  return (
    <section aria-label="Playground" className="relative min-w-0 flex-1 scroll-py-5 overflow-y-auto">
      <form
        noValidate
        className="max-w-3xl space-y-4 p-5"
        onSubmit={(event) => {
          event.preventDefault();
          submit();
        }}
        onKeyDown={(event) => event.key === "Enter" && (event.metaKey || event.ctrlKey) && submit()}
      >
        <div className="wrap-anywhere space-y-1">
          <div className="flex flex-wrap items-center gap-2">
            <h2 className="font-semibold text-base">{tool.name}</h2>
            {tool.annotations?.readOnlyHint === true && <Badge tone="good">Read-only</Badge>}
            {tool.annotations?.destructiveHint === true && <Badge tone="warn">Destructive</Badge>}
            {!isOn && <Badge>Turned off</Badge>}
          </div>
          <p className="whitespace-pre-line text-soft">{showInvisible(tool.description)}</p>
        </div>
        <div className="flex items-center justify-between border-t pt-4">
          <h3 className="font-semibold">Try it</h3>
          <Segments
            label="Enter arguments as"
            value={raw === undefined ? "form" : "json"}
            onChange={(mode) => setRaw(mode === "json" ? json(form.args) : undefined)}
            options={[
              ["form", "Form"],
              ["json", "JSON"],
            ]}
          />
        </div>
        {raw === undefined ? (
          parameters.map((parameter) => (
            <ParameterField
              key={parameter.name}
              parameter={parameter}
              value={typed.get(parameter.name) ?? ""}
              error={showsErrors ? form.errors.get(parameter.name) : undefined}
              onChange={(value) => setTyped(new Map(typed).set(parameter.name, value))}
            />
          ))
        ) : (
          <TextField
            code
            rows={5}
            label="JSON object"
            value={raw}
            onChange={setRaw}
            error={showsErrors ? fromJson?.error : undefined}
          />
        )}
        <div className="flex items-center gap-2">
          <Button type="submit" look="primary" icon={Play} disabled={!isOn} busy={phase === "running"}>
            Run
          </Button>
          {phase === "running" && (
            <Button icon={Square} onClick={cancel}>
              Cancel
            </Button>
          )}
          {parameters.length === 0 && <span className="pl-1 text-soft">It takes no arguments.</span>}
        </div>
        {state && (
          <section ref={result} aria-label="Result">
            <Result state={state} />
          </section>
        )}
        <Disclosure title="Input schema">
          <pre className="card code bg-sunken p-3">{showInvisible(json(tool.inputSchema))}</pre>
        </Disclosure>
      </form>
    </section>
  );
}

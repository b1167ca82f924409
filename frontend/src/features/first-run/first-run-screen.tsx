import { type ReactNode, useState } from "react";
import { Button } from "@/components/button";
import { Glyph } from "@/components/glyph";
import { Dot, ErrorNotice } from "@/components/notice";
import { Screen } from "@/components/screen";
import { navigate } from "@/lib/route";
import { SetupNotes } from "../agents/setup-preview";
import { AddConnectorButton } from "../connectors/connector-actions";
import { useConnectors } from "../connectors/connector-data";
import { type Connected, ConnectStep } from "./connect-step";
import { ImportStep } from "./import-step";
import { Step } from "./step";

function DoneStep({ results }: { results: readonly Connected[] }): ReactNode {
  return (
    <Step
      index={2}
      title={results.every((result) => "report" in result) ? "You are all set" : "Some agents were not connected"}
      text="Restart each agent that is open, so that it reads its new config."
      actions={
        <Button look="primary" onClick={() => navigate("connectors")}>
          See your connectors
        </Button>
      }
    >
      {results.map((result) => (
        <div key={result.app.agent} className="card space-y-3 px-4 py-3">
          <div className="flex items-center gap-3">
            <Glyph name={result.app.title} />
            <h3 className="flex-1 font-medium">{result.app.title}</h3>
            {"report" in result ? <Dot tone="good">Connected</Dot> : <Dot tone="bad">Not connected</Dot>}
          </div>
          {"report" in result ? <SetupNotes report={result.report} /> : <ErrorNotice error={result.error} />}
        </div>
      ))}
    </Step>
  );
}

export function FirstRunScreen(): ReactNode {
  const [tookAll, setTookAll] = useState<boolean>();
  const [results, setResults] = useState<Connected[]>();
  const hasConnectors = Boolean(useConnectors().data?.connectors.length);
  const [title] = useState(hasConnectors ? "Import" : "Welcome to Hushport");
  const finish = (connected: Connected[]): void =>
    connected.length > 0 ? setResults(connected) : navigate("connectors");
  return (
    <Screen title={title} actions={<AddConnectorButton look="plain" />}>
      {tookAll === undefined && <ImportStep onDone={setTookAll} />}
      {tookAll !== undefined && !results && <ConnectStep movesByDefault={tookAll} onDone={finish} />}
      {results && <DoneStep results={results} />}
    </Screen>
  );
}

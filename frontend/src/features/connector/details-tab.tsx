import { type ConnectorView, locations, MASK } from "@hushport/agent-runtime/connector-contract";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { call } from "@/api/client";
import { Button } from "@/components/button";
import { Badge, Dot } from "@/components/notice";
import { Reading, Section } from "@/components/screen";
import { toast, toastFailure } from "@/components/toast";
import type { OfConnector } from "../connectors/connector-actions";
import { targetOf } from "../connectors/status";

type Fact = readonly [term: string, value: ReactNode];

function Facts({ facts }: { facts: readonly Fact[] }): ReactNode {
  return (
    <dl className="card divide-y">
      {facts
        .filter(([, value]) => value)
        .map(([term, value]) => (
          <div key={term} className="wrap-anywhere grid grid-cols-[12rem_minmax(0,1fr)] gap-4 px-4 py-2.5">
            <dt className="text-soft">{term}</dt>
            <dd className="flex flex-wrap items-center gap-1.5">{value}</dd>
          </div>
        ))}
    </dl>
  );
}

const code = (text?: string): ReactNode => text && <code className="code">{text}</code>;

const signInStates = {
  "signed-in": <Dot tone="good">Signed in</Dot>,
  waiting: <Dot tone="warn">Waiting in the browser</Dot>,
  needed: <Dot tone="warn">The server asks for a sign-in</Dot>,
};

function SignInFacts({ connector: { id, name, signIn, auth, managed } }: OfConnector): ReactNode {
  const signOut = useMutation({
    mutationFn: () => call("POST /api/agent/connectors/logout", { id }),
    onSuccess: () => toast("good", `Signed out of ${name}`),
    onError: toastFailure,
  });
  const without = auth === "static" ? "It uses a stored credential" : "Not signed in";
  const action = signIn?.state === "signed-in" && (
    <Button small busy={signOut.isPending} onClick={() => signOut.mutate()}>
      Sign out
    </Button>
  );
  return (
    <Section title="Sign-in" action={action}>
      <Facts
        facts={[
          ["State", signIn ? signInStates[signIn.state] : without],
          ["Issuer", code(signIn?.issuer)],
          ["Scopes", signIn?.scopes.length && signIn.scopes.map((scope) => <Badge key={scope}>{scope}</Badge>)],
          ["Token from", code(managed?.tokenSources.join("\n"))],
        ]}
      />
    </Section>
  );
}

function storedValues(connector: ConnectorView): Fact[] {
  return locations.flatMap((location) =>
    Object.entries(connector[location]).map(([key, value]): Fact => {
      const term = location === "headers" ? `${key} (header)` : key;
      if (value !== MASK)
        return [
          term,
          <Badge key={term} tone="warn">
            Missing
          </Badge>,
        ];
      const isScrubbed = connector.scrubbedKeys[location].includes(key);
      return [
        term,
        <>
          <span className="flex-1 text-soft">{MASK}</span>
          <Badge tone={isScrubbed ? "good" : "neutral"}>{isScrubbed ? "Hidden in results" : "Shown in results"}</Badge>
        </>,
      ];
    }),
  );
}

export function DetailsTab({ connector }: OfConnector): ReactNode {
  const { id, transport, cwd, project, shared, idleSeconds, passEnv } = connector;
  const values = storedValues(connector);
  return (
    <Reading>
      {transport === "http" && <SignInFacts connector={connector} />}
      <Section title="Connection">
        <Facts
          facts={[
            [transport === "http" ? "URL" : "Command", code(targetOf(connector))],
            ["Working folder", code(cwd)],
            ["Inherited variables", code(passEnv?.join(" "))],
            ["Project", code(project)],
            ["Sessions", shared ? "One, shared by all agents" : "One for each agent"],
            ["Stops when unused for", idleSeconds && `${idleSeconds} seconds`],
            ["Its own endpoint", code(`${location.origin}/mcp/${id}`)],
          ]}
        />
      </Section>
      {values.length > 0 && (
        <Section title="Stored values" text="Those that look like credentials are also kept out of what tools return.">
          <Facts facts={values} />
        </Section>
      )}
    </Reading>
  );
}

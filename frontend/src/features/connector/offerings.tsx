import type { Offerings } from "@hushport/agent-runtime/contracts/catalogue";
import { showInvisible } from "@hushport/agent-runtime/contracts/invisible";
import { FileText, LogIn, type LucideIcon, MessageSquareText, PowerOff } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { codeOf } from "@/api/client";
import { useApi } from "@/api/queries";
import { SearchBox } from "@/components/field";
import { Toolbar } from "@/components/screen";
import { Empty, Loaded, NoMatch } from "@/components/states";
import { VirtualList } from "@/components/virtual-list";
import { useSearch } from "@/lib/search";
import type { OfConnector } from "../connectors/connector-actions";
import { nextStepOf } from "../connectors/status";

function Catalogue({ id, children }: { id: string; children: (offerings: Offerings) => ReactNode }): ReactNode {
  const catalogue = useApi("GET /api/agent/connectors/catalogue", { id });
  if (codeOf(catalogue.error) === "auth-required") return <SignInFirst />;
  return (
    <Loaded query={catalogue} what="what it offers">
      {children}
    </Loaded>
  );
}

const SignInFirst = (): ReactNode => (
  <Empty icon={LogIn} title="It needs a sign-in" text="The server lists what it offers once you have signed in." />
);

export function WithOfferings(props: OfConnector & { children: (offerings: Offerings) => ReactNode }): ReactNode {
  const { id, enabled, toolCount } = props.connector;
  if (!enabled) return <Empty icon={PowerOff} title="It is turned off" text="Turn it on to see what it offers." />;
  if (toolCount === undefined && nextStepOf(props.connector) === "sign-in") return <SignInFirst />;
  return <Catalogue id={id}>{props.children}</Catalogue>;
}

type Item = { readonly name: string; readonly [field: string]: unknown };

const textIn = (value: unknown): string => (typeof value === "string" ? value : "");
const addressOf = (item: Item): string => textIn(item.uri ?? item.uriTemplate);
const descriptionOf = (item: Item): string => showInvisible(textIn(item.description));
const searchText = (item: Item): string => `${item.name} ${addressOf(item)} ${textIn(item.description)}`;

function Items(props: { noun: string; icon: LucideIcon; lists: readonly (readonly Item[])[] }): ReactNode {
  const { noun, icon: Icon, lists } = props;
  const [query, setQuery] = useState("");
  const items = useMemo(() => lists.flat(), [lists]);
  const found = useSearch(items, query, searchText);
  if (items.length === 0) return <Empty icon={Icon} title={`No ${noun}`} text="This server offers none." />;
  return (
    <>
      <Toolbar>
        <SearchBox label={`Search ${noun}`} value={query} onChange={setQuery} />
      </Toolbar>
      {found.length === 0 ? (
        <NoMatch />
      ) : (
        <VirtualList label={noun} items={found} rowHeight={57}>
          {(item) => (
            <div className="flex h-full items-center gap-3 border-b px-5">
              <Icon className="text-soft" />
              <div className="min-w-0 flex-1">
                <div className="truncate font-medium">{item.name}</div>
                <div className="truncate text-soft text-xs" title={descriptionOf(item)}>
                  {descriptionOf(item)}
                </div>
              </div>
              <span className="max-w-2/5 truncate font-mono text-soft text-xs">{addressOf(item)}</span>
            </div>
          )}
        </VirtualList>
      )}
    </>
  );
}

export function PromptsTab({ connector }: OfConnector): ReactNode {
  return (
    <WithOfferings connector={connector}>
      {({ prompts }) => <Items noun="prompts" icon={MessageSquareText} lists={[prompts]} />}
    </WithOfferings>
  );
}

export function ResourcesTab({ connector }: OfConnector): ReactNode {
  return (
    <WithOfferings connector={connector}>
      {(offerings) => (
        <Items noun="resources" icon={FileText} lists={[offerings.resources, offerings.resourceTemplates]} />
      )}
    </WithOfferings>
  );
}

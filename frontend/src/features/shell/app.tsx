import { QueryClientProvider } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { connection } from "@/api/client";
import { queryClient } from "@/api/queries";
import { DialogHost } from "@/components/dialog";
import { ToastHost } from "@/components/toast";
import { useRoute } from "@/lib/route";
import { useStore } from "@/lib/store";
import { ActivityScreen } from "../activity/activity-screen";
import { AgentsScreen } from "../agents/agents-screen";
import { ConnectorScreen } from "../connector/connector-screen";
import { ConnectorsScreen } from "../connectors/connectors-screen";
import { FirstRunScreen } from "../first-run/first-run-screen";
import { NoSession } from "../session/no-session";
import { startSession } from "../session/session";
import { Home } from "./home";
import { Sidebar } from "./sidebar";
import { restoreTheme } from "./theme";

restoreTheme();
startSession();

function CurrentScreen(): ReactNode {
  const [screen, id, tab] = useRoute();
  switch (screen) {
    case "connectors":
      return id ? <ConnectorScreen key={id} id={id} tab={tab} /> : <ConnectorsScreen />;
    case "agents":
      return <AgentsScreen />;
    case "activity":
      return <ActivityScreen />;
    case "import":
      return <FirstRunScreen />;
    default:
      return <Home />;
  }
}

export function App(): ReactNode {
  const state = useStore(connection);
  if (state === "opening") return null;
  if (state !== "ready") return <NoSession reason={state} />;
  return (
    <QueryClientProvider client={queryClient}>
      <div className="isolate flex h-dvh">
        <Sidebar />
        <main className="my-2 mr-2 flex min-w-0 flex-1 flex-col overflow-hidden rounded-xl border bg-panel shadow-control">
          <CurrentScreen />
        </main>
      </div>
      <DialogHost />
      <ToastHost />
    </QueryClientProvider>
  );
}

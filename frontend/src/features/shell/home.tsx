import { type ReactNode, useEffect } from "react";
import { Loaded } from "@/components/states";
import { href } from "@/lib/route";
import { useConnectors } from "../connectors/connector-data";

export function Home(): ReactNode {
  const connectors = useConnectors();
  const total = connectors.data?.connectors.length;
  useEffect(() => {
    if (total !== undefined) location.replace(href(total > 0 ? "connectors" : "import"));
  }, [total]);
  return (
    <Loaded query={connectors} what="the connectors">
      {() => null}
    </Loaded>
  );
}

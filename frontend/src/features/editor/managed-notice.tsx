import type { ReactNode } from "react";
import { Message, Notice } from "@/components/notice";
import type { OfConnector } from "../connectors/connector-actions";

export function ManagedNotice({ connector: { source, managed } }: OfConnector): ReactNode {
  if (!managed) return null;
  const fix =
    source === "flag"
      ? "It comes from the `--mcp-server` flag of `hushport serve`: change it there."
      : `Edit \`${managed.declaredIn}\`, then run \`hushport restart\`.`;
  return (
    <Notice>
      <Message text={`This connector is managed, and read-only here. ${fix}`} />
      {managed.shadowsUserConnector && " It takes the place of your own connector of this id, which is kept."}
    </Notice>
  );
}

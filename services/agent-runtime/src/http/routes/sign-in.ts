import type { signInEndpoints } from "../../contracts/sign-in.ts";
import type { Runtime } from "../../runtime.ts";
import type { Handlers } from "../handlers.ts";

export function signInRoutes({ connectors, oauth, operator }: Runtime): Handlers<typeof signInEndpoints> {
  const known = (id: string): string => connectors.get(id).id;
  return {
    "POST /api/agent/connectors/login": (request) =>
      oauth.signIns.login(connectors.get(request.id), request, () => operator.test(request.id)),
    "POST /api/agent/connectors/login/wait": ({ id }) => oauth.signIns.wait(known(id)),
    "POST /api/agent/connectors/login/finish": ({ id, url }) => oauth.signIns.finish(known(id), url),
    "DELETE /api/agent/connectors/login": ({ id }) => {
      oauth.signIns.cancel(known(id));
      return { ok: true };
    },
    "POST /api/agent/connectors/logout": async ({ id }) => ({ ok: true, revoked: await oauth.forget(known(id)) }),
  };
}

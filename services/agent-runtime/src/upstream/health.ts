import type { Connector } from "../connector-contract.ts";
import { HushportError } from "../contracts/errors.ts";
import type { Events } from "../contracts/events.ts";
import type { ConnectorLog } from "./connector-log.ts";

const FIRST_BACK_OFF_MS = 500;
const MAX_BACK_OFF_MS = 30_000;

interface Failure {
  readonly error: HushportError;
  readonly at: number;
  readonly inARow: number;
}

/** Why a connector may not be used at all, whatever its server would do. */
export function obstacleOf({ id, enabled, managed, needs }: Connector): HushportError | undefined {
  if (!enabled)
    return new HushportError("disabled", `The connector ${id} is turned off. Run \`hushport enable ${id}\`.`);
  if (managed?.failure || !needs?.length) return managed?.failure;
  return new HushportError(
    "missing-value",
    `${id} lacks a value for ${needs.join(", ")}. Enter it in \`hushport open\`.`,
  );
}

/** Each connector's last failure, until something works. */
export class Health {
  readonly #failures = new Map<string, Failure>();

  constructor(
    private readonly events: Events,
    private readonly log: ConnectorLog,
  ) {}

  failureOf(id: string): Failure | undefined {
    return this.#failures.get(id);
  }

  /** The first failure costs no wait; each further one doubles it. */
  backOffLeft(id: string): number {
    const failure = this.#failures.get(id);
    if (!failure || failure.inARow < 2) return 0;
    return failure.at + Math.min(FIRST_BACK_OFF_MS * 2 ** (failure.inARow - 2), MAX_BACK_OFF_MS) - Date.now();
  }

  /** Connections that were open together and fail together count once. */
  failed(id: string, error: HushportError, startedAt: number): void {
    const last = this.#failures.get(id);
    const isCrash = error.code === "exited" || error.code === "timeout";
    const inARow = last && startedAt < last.at ? last.inARow : (last?.inARow ?? 0) + 1;
    this.#failures.set(id, { error, at: Date.now(), inARow: isCrash ? inARow : 0 });
    if (last?.error.message === error.message) return;
    this.log.write(id, `Hushport: ${error.message.split("\n", 1)[0]}`);
    this.events.emit("status", id);
  }

  clear(id: string): void {
    if (this.#failures.delete(id)) this.events.emit("status", id);
  }
}

import { connectorEndpoints } from "../connector-contract.ts";
import { activityEndpoints } from "./activity.ts";
import { agentEndpoints } from "./agent.ts";
import { catalogueEndpoints } from "./catalogue.ts";
import { movingEndpoints } from "./moving.ts";
import { runtimeEndpoints } from "./runtime.ts";
import { signInEndpoints } from "./sign-in.ts";
import { toolReviewEndpoints } from "./tool-review.ts";

/** GET and DELETE take their input as a query. A `stream` endpoint answers with one JSON value a line. */
export const endpoints = {
  ...connectorEndpoints,
  ...catalogueEndpoints,
  ...signInEndpoints,
  ...toolReviewEndpoints,
  ...agentEndpoints,
  ...activityEndpoints,
  ...movingEndpoints,
  ...runtimeEndpoints,
} as const;

export type Endpoint = keyof typeof endpoints;
export type StreamEndpoint = { [E in Endpoint]: (typeof endpoints)[E] extends { stream: true } ? E : never }[Endpoint];
export type PlainEndpoint = Exclude<Endpoint, StreamEndpoint>;
export type Input<E extends Endpoint> = (typeof endpoints)[E]["input"]["Type"];
export type Output<E extends Endpoint> = (typeof endpoints)[E]["output"]["Type"];

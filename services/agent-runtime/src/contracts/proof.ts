export const PROOF_PATH = "/runtime/proof";

export const proofHeaders = {
  challenge: "hushport-challenge",
  session: "hushport-session",
  proof: "hushport-proof",
  version: "hushport-version",
};

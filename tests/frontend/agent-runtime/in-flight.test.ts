import { expect, test } from "bun:test";
import { InFlight } from "@hushport/agent-runtime/protocol/in-flight";
import fc from "fast-check";

test("it holds what a Map would, in order, and gives no ticket twice", () => {
  const steps = fc.array(fc.option(fc.nat(), { freq: 2 }), { maxLength: 300, size: "max" });
  const property = fc.property(steps, (choices) => {
    const inFlight = new InFlight();
    const model = new Map();
    const given = [];
    for (const [step, choice] of choices.entries()) {
      if (choice === null) {
        const ticket = inFlight.add(step);
        expect(given).not.toContain(ticket);
        given.push(ticket);
        model.set(ticket, step);
      } else {
        const ticket = given[choice % given.length] ?? choice;
        expect(inFlight.take(ticket)).toBe(model.get(ticket));
        model.delete(ticket);
      }
    }
    expect([inFlight.size, inFlight.tickets(), [...inFlight]]).toEqual([
      model.size,
      [...model.keys()],
      [...model.values()],
    ]);
  });
  fc.assert(property, { seed: 1 });
});

test("a ticket from a burst finds nothing once the burst is over", () => {
  const inFlight = new InFlight();
  const burst = Array.from({ length: 5000 }, (_, at) => inFlight.add(at));
  for (const ticket of burst) inFlight.take(ticket);
  const later = inFlight.add("later");
  expect(burst.filter((ticket) => inFlight.get(ticket) !== undefined)).toEqual([]);
  expect([inFlight.get(later), [...inFlight]]).toEqual(["later", ["later"]]);
});

export function withMember<T>(list: readonly T[], member: T, present: boolean): T[] {
  const others = list.filter((item) => item !== member);
  return present ? [...others, member] : others;
}

export const wordsOf = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

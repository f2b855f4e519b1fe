export const numeral = (count: number) => count.toLocaleString("en-US");

export const counted = (count: number, noun: string) => `${numeral(count)} ${noun}${count === 1 ? "" : "s"}`;

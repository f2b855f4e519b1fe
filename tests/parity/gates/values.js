// Values of each kind, and the slips that models make in them.

export const SAMPLES = {
  text: ["ab", "abc", "a", "", "b1", "Hello there", "é😀"],
  integer: [0, 1, 2, 3, 6, 7, -1, 100],
  number: [0, 0.3, 0.35, 1.5, 2, 4.35, 19.99, -2.5, 1e21],
  boolean: [true, false],
  decimal: [1.5, "19.99", "-1", "1e3", " 7 ", "1_000", "NaN"],
  date: ["2025-03-01", "2024-02-29", "2025-02-29", "2025-03-01T00:00:00Z", "March 1, 2025", "86400", 86400],
  "date-time": [
    "2025-03-01T10:30:00Z",
    "2025-03-01T10:30:00.123+01:00",
    "2025-03-01 10:30:00",
    "2025-03-01T10:30Z",
    "2016-12-31T23:59:60Z",
    "2025-03-01T10:30:00-0130",
    "2025-03-01",
    1700000000,
  ],
  time: ["10:30:00Z", "10:30", "10:30:00", "23:59:60Z", "10:30:00.5+01", "00:59:60+01:00", 3600],
  duration: ["P1DT12H", "PT1H30S", "P2W", "P1Y2D", "PT0.5S", "-P1D", "1:30:00", "2 days, 10:00:00", 90],
  email: [
    "ann@example.com",
    "a.b+c@mail.example.org",
    "Ann <a@b.co>",
    "a@b.test",
    "o'n@b-c.io",
    "é@b.co",
    "a@b",
  ],
  uri: [
    "https://example.com/a?b=c#d",
    "http://user:pw@example.com:8080/%20",
    "ftp://192.0.2.1/a b",
    "http://[2001:db8::1]:80/",
    "mailto:a@b.co",
    "urn:isbn:1",
    "file:///a/b",
    "app://host:1/x",
    "example.com/a",
    "/a/b",
  ],
  uuid: [
    "3e4666bf-d5e5-4aa7-b8ce-cefe41c7568a",
    "3E4666BF-D5E5-1AA7-08CE-CEFE41C7568A",
    "3e4666bfd5e54aa7b8cecefe41c7568a",
    "urn:uuid:3e4666bf-d5e5-4aa7-b8ce-cefe41c7568a",
    "{3e4666bf-d5e5-4aa7-b8ce-cefe41c7568a}",
  ],
  ipv4: ["192.0.2.1", "255.255.255.255", "1.2.3", "01.2.3.4", 7],
  ipv6: ["2001:db8::1", "::", "::ffff:192.0.2.1", "1:2:3:4:5:6:7:8", "fe80::1%eth0"],
  hostname: ["www.example.com", "a-b.c.", "localhost", "a_b.c"],
  byte: ["aGk=", "aGVsbG8h", "aA==", "", "a\nb"],
  "json-pointer": ["/a/b", "", "/a~0b/~1", "a"],
  int32: [1, 2 ** 31, -(2 ** 31), 1.5],
};

const STRAYS = [null, 7, 1, 0, 1.5, true, "", "N/A", "2", " 1.0 ", "yes", "false", "1e3", [], {}, ["a"]];
const CHARACTERS = [...'0123456789 .,:-+/_@%#?[]<>"TZPDtzax\\ж'];

export function slips({ pick, chance, below }) {
  const mistype = (text) => {
    const characters = [...text];
    characters.splice(below(characters.length + 1), below(2), ...(chance(0.7) ? [pick(CHARACTERS)] : []));
    return characters.join("");
  };
  const inContainer = (value) => {
    const copy = Array.isArray(value) ? [...value] : { ...value };
    const key = pick(Object.keys(copy));
    if (key !== undefined && chance(0.7)) copy[key] = slip(copy[key]);
    else if (Array.isArray(copy)) chance(0.5) ? copy.pop() : copy.push(copy[0] ?? 1);
    else if (chance(0.5)) delete copy[key];
    else copy.extra = 1;
    return copy;
  };
  const slip = (value) => {
    if (typeof value === "object" && value !== null && chance(0.9)) return inContainer(value);
    if (typeof value === "string" && chance(0.7)) return mistype(value);
    return chance(0.3) ? JSON.stringify(value) : pick(STRAYS);
  };
  return slip;
}

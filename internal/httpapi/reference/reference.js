// Draws the OpenAPI document. Its text goes in as text nodes, never as HTML.

const spec = await (await fetch("api/v1/openapi.json")).json();
const methods = ["post", "get", "put", "patch", "delete"];
const credentials = { apiKey: "$PROSA_API_KEY", operatorToken: "$PROSA_OPERATOR_TOKEN" };

function el(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = Object.assign(document.createElement(tag), properties);
  node.classList.add(...classes);
  node.append(...children.flat().filter(Boolean));
  return node;
}

// The only markup in descriptions is paragraphs and `code`.
const prose = (text = "") => text.split("\n\n").filter(Boolean).map((paragraph) =>
  el("p", {}, paragraph.split("`").map((part, i) => (i % 2 ? el("code", {}, part) : part))));

const resolve = (schema) => (schema.$ref ? { ...spec.components.schemas[schema.$ref.split("/").pop()], ...schema } : schema);
const bodyOf = (message) => message?.content?.["application/json"]?.schema;
const badge = (method) => el(`span.method.${method}`, {}, method.toUpperCase());

function propertiesOf(schema) {
  const required = schema.required ?? [];
  const rank = (name) => (name === "id" ? 0 : !required.includes(name) ? 3 : name === "name" ? 1 : 2);
  return Object.entries(schema.properties ?? {})
    .map(([name, property]) => ({ name, schema: resolve(property), required: required.includes(name) }))
    .sort((a, b) => rank(a.name) - rank(b.name));
}

function typeOf(schema) {
  if (schema.items) return `list of ${typeOf(resolve(schema.items))}`;
  return [schema.type ?? "any"].flat().join(" or ");
}

function limitsOf(schema) {
  const most = schema.maxItems ?? schema.maxProperties;
  return [
    schema.format === "date-time" && "RFC 3339",
    schema.maxLength && `up to ${schema.maxLength} characters`,
    most && `up to ${most}`,
    schema.maximum !== undefined && `${schema.minimum ?? 0} to ${schema.maximum}`,
    schema.default !== undefined && `default ${schema.default}`,
    schema.writeOnly && "never shown",
  ].filter(Boolean);
}

// Nested fields are drawn when opened, so a schema may hold itself.
function nested(label, schema, isInput) {
  const details = el("details", {}, el("summary", {}, label));
  details.addEventListener("toggle", () => details.append(...fields(schema, isInput)), { once: true });
  return details;
}

function field({ name, schema, required }, isInput) {
  const inner = resolve(schema.items ?? schema);
  return el("div.field", {},
    el("div", {}, el("code", {}, name), el("span.quiet", {}, [typeOf(schema), ...limitsOf(schema)].join(" · ")),
      isInput && required && el("span.required", {}, "required")),
    prose(schema.description),
    inner.enum && prose(`One of ${inner.enum.filter(Boolean).map((value) => `\`${value}\``).join(", ")}.`),
    inner.properties && nested("Fields", inner, isInput));
}

const fields = (schema, isInput) => propertiesOf(resolve(schema)).map((property) => field(property, isInput));

// A sample input has the required fields, or failing those the first that has an example.
function sample(schema, isInput, name = "", parents = []) {
  if (schema.examples) return schema.examples[0];
  if (schema.enum) return schema.enum[0];
  if (schema.items) return [sample(resolve(schema.items), isInput, name, parents)];
  if (schema.properties && !parents.includes(schema.$ref)) {
    const all = propertiesOf(schema);
    const required = all.filter((property) => property.required);
    const telling = all.find((property) => property.schema.examples || property.name === "name") ?? all[0];
    const shown = !isInput ? all : required.length ? required : [telling];
    return Object.fromEntries(shown.map((p) => [p.name, sample(p.schema, isInput, p.name, [...parents, schema.$ref])]));
  }
  const [type, nullable] = [schema.type].flat();
  if (nullable && !isInput) return null;
  if (schema.format === "date-time") return "2027-01-15T12:00:00Z";
  return { string: `<${name}>`, integer: schema.default ?? 0, number: 0, boolean: true }[type] ?? {};
}

const sampleText = (schema, isInput) => JSON.stringify(sample(resolve(schema), isInput), null, 2);
const figure = (caption, text) => el("figure", {}, el("figcaption", {}, caption), el("pre", { tabIndex: 0 }, text));

function curl({ method, path, security, requestBody }) {
  const body = bodyOf(requestBody);
  return [
    `curl ${method === "get" ? "" : `-X ${method.toUpperCase()} `}${spec.servers[0].url || location.origin}${path}`,
    `-H "Authorization: Bearer ${credentials[Object.keys(security[0])[0]]}"`,
    body && `--json '${sampleText(body, true).replaceAll("\n", "\n  ")}'`,
  ].filter(Boolean).join(" \\\n  ");
}

function article(call) {
  const [status, response] = Object.entries(call.responses).find(([code]) => code.startsWith("2"));
  const [input, output] = [bodyOf(call.requestBody), bodyOf(response)];
  const query = (call.parameters ?? []).filter((parameter) => parameter.in === "query");
  return el("article", { id: call.operationId },
    el("div", {},
      el("h3", {}, call.summary),
      el("div.address", {}, badge(call.method), " ", el("code", {}, call.path)),
      prose(call.description),
      query.length > 0 && [el("h4", {}, "Query"), ...query.map((parameter) => field(parameter, true))],
      input && [el("h4", {}, "Body"), ...fields(input, true)],
      output && [el("h4", {}, "Reply"), nested("Fields", output, false)]),
    el("div", {},
      figure("Request", curl(call)),
      figure(`${status} ${response.description}`, output ? sampleText(output, false) : "No body")));
}

const calls = Object.entries(spec.paths).flatMap(([path, item]) =>
  methods.filter((method) => item[method]).map((method) => ({ ...item[method], method, path })));
const nav = document.querySelector("nav");

document.querySelector(".files").before(...prose(spec.info.description));
for (const tag of spec.tags) {
  const own = calls.filter((call) => call.tags.includes(tag.name));
  document.querySelector("main").append(el("section", {}, el("h2", {}, tag.name), prose(tag.description), own.map(article)));
  nav.append(el("section", {}, el("strong", {}, tag.name),
    own.map((call) => el("a", { href: `#${call.operationId}`, title: call.path }, badge(call.method), call.summary))));
}

nav.querySelector("input").addEventListener("input", ({ target }) => {
  const wanted = target.value.trim().toLowerCase();
  for (const section of nav.querySelectorAll("section")) {
    const links = [...section.querySelectorAll("a")];
    for (const link of links) link.hidden = !`${link.textContent} ${link.title}`.toLowerCase().includes(wanted);
    section.hidden = links.every((link) => link.hidden);
  }
});
document.getElementById(location.hash.slice(1))?.scrollIntoView();

package config

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/podmedic/podmedic/reconcile"
)

const (
	schemaPath = "../../../../deploy/config.schema.json"
	manualPath = "../../../../docs/configuration.md"
)

func fileKeys(parent string, fields []field) (keys []string) {
	for _, f := range fields {
		if f.read != nil {
			keys = append(keys, join(parent, f.name))
		}
		keys = append(keys, fileKeys(join(parent, f.name), f.fields)...)
	}
	return keys
}

func typeKeys(key string, typ reflect.Type) (keys []string) {
	switch typ.Kind() {
	case reflect.Struct:
		for f := range typ.Fields() {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			keys = append(keys, typeKeys(join(key, name), f.Type)...)
		}
	case reflect.Map:
		for _, info := range reconcile.Rules() {
			keys = append(keys, typeKeys(join(key, string(info.Rule)), typ.Elem())...)
		}
	default:
		keys = []string{key}
	}
	return keys
}

func schemaKeys(key string, schema *jsonschema.Schema) (keys []string) {
	switch {
	case len(schema.AllOf) > 0:
		return schemaKeys(key, schema.AllOf[0].Ref)
	case len(schema.Properties) == 0:
		return []string{key}
	}
	for name, property := range schema.Properties {
		keys = append(keys, schemaKeys(join(key, name), property)...)
	}
	return keys
}

func wantSameSet(t *testing.T, what string, want, got []string) {
	t.Helper()
	set := func(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }
	if diff := cmp.Diff(set(want), set(got)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestReaderSchemaAndTypesHaveTheSameKeys(t *testing.T) {
	want := slices.Concat([]string{"apiVersion", "kind"},
		typeKeys("", reflect.TypeFor[reconcile.Policy]()), typeKeys("runtime", reflect.TypeFor[Runtime]()))
	wantSameSet(t, "the reader's keys", want, fileKeys("", fileFields()))
	wantSameSet(t, "the schema's keys", want, schemaKeys("", jsonschema.NewCompiler().MustCompile(schemaPath)))
}

// The reader is more lenient about spelling than the schema, so only canonical forms are compared.
func TestSchemaAgreesWithTheReader(t *testing.T) {
	schema := jsonschema.NewCompiler().MustCompile(schemaPath)
	files := []string{fullFile, Defaults(), "", "scope:", "other: 1", "dryRun: 2", "kind: Pod", "apiVersion: v1",
		"scope: {namespaces: [a_b]}", "sidecars: {names: a}", "runtime: {endpoint: 'tcp://a'}", "runtime: {endpoint: /a}"}
	vary := func(format string, values ...string) {
		for _, v := range append(values, "Wrong") {
			files = append(files, fmt.Sprintf(format, v))
		}
	}
	vary("runtime: {stream: %s}", asStrings(streams)...)
	vary("sidecars: {markers: [%s]}", asStrings(markers)...)
	vary("sidecars: {exit: %s}", asStrings(exits)...)
	for _, name := range names(fileFields()) {
		vary(name + ": {%s: 1}")
	}
	for _, rule := range names(ruleFields()) {
		vary("rules: {" + rule + ": {%s: 1}}")
		vary("rules: {"+rule+": {mode: %s}}", asStrings(modes)...)
		vary("rules: {"+rule+": {after: %s}}", "0s", "1h30m", "1.5s", "30", "-1s", "1d")
	}
	for _, content := range files {
		var doc any
		must(t, yaml.Unmarshal([]byte(content), &doc))
		_, readErr := parse("test.yaml", []byte(content))
		if schemaErr := schema.Validate(doc); (schemaErr == nil) != (readErr == nil) {
			t.Errorf("%q: the schema says %v, the reader %v", content, schemaErr, readErr)
		}
	}
}

func asStrings[T ~string](values []T) (list []string) {
	for _, v := range values {
		list = append(list, string(v))
	}
	return list
}

// table returns the rows under a heading of the manual, by the code in their first cell.
func table(t *testing.T, manual, heading string) map[string]string {
	t.Helper()
	_, text, _ := strings.Cut(manual, "\n## "+heading+"\n")
	text, _, _ = strings.Cut(text, "\n## ")
	rows := map[string]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `([^`]+)` \\| (.*) \\|$").FindAllStringSubmatch(text, -1) {
		rows[row[1]] = row[2]
	}
	return rows
}

func TestManualMatchesTheCode(t *testing.T) {
	data, err := os.ReadFile(manualPath)
	must(t, err)
	manual := string(data)

	keys := table(t, manual, "Keys")
	var want []string
	for _, key := range fileKeys("", fileFields()) {
		want = append(want, regexp.MustCompile(`^rules\.\w+`).ReplaceAllString(key, "rules.RULE"))
	}
	wantSameSet(t, "keys", want, slices.Collect(maps.Keys(keys)))
	for key, values := range map[string][]string{
		"apiVersion": {apiVersion}, "kind": {kind}, "runtime.stream": asStrings(streams),
		"sidecars.markers": asStrings(markers), "sidecars.exit": asStrings(exits), "rules.RULE.mode": asStrings(modes),
	} {
		if cell := "`" + strings.Join(values, "`, `") + "` |"; !strings.Contains(keys[key], cell) {
			t.Errorf("the row of %s lacks %s", key, cell)
		}
	}

	rules := map[string]string{}
	for _, info := range reconcile.Rules() {
		canAct := map[bool]string{true: "yes", false: "no"}[len(info.Actions) > 0]
		rules[string(info.Rule)] = fmt.Sprintf("`%s` | `%s` | %s", info.Mode, shortDuration(info.After), canAct)
	}
	if diff := cmp.Diff(rules, table(t, manual, "Rule defaults")); diff != "" {
		t.Errorf("rule defaults (-want +got):\n%s", diff)
	}

	for _, example := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(manual, -1) {
		mustParse(t, example[1])
	}
}

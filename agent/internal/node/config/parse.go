package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/podmedic/podmedic/internal/text"
)

// parse checks one file. It walks the YAML tree along fileFields and no deeper, so aliases are
// never expanded and a bomb made of them is refused at its first wrong key or item.
func parse(path string, data []byte) (layer, error) {
	root, err := document(data)
	if err != nil {
		return layer{}, fmt.Errorf("%s: %w", path, err)
	}
	if root == nil {
		return layer{blank: true}, nil
	}
	p := parser{path: path}
	// In little-endian UTF-16 a zero byte follows the line break.
	if !bytes.HasSuffix(bytes.TrimRight(data, "\x00"), []byte("\n")) {
		p.unclosed = lastBareValue(root)
	}
	if err := p.section("", root, fileFields()); err != nil {
		return layer{}, err
	}
	return p.layer, nil
}

// document returns the file's one YAML document, or nil if it has none with any content.
func document(data []byte) (*yaml.Node, error) {
	var root *yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var doc yaml.Node
		switch err := decoder.Decode(&doc); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxError(err)
		case len(doc.Content) == 0 || isNull(doc.Content[0]):
		case root != nil:
			return nil, fmt.Errorf("a second YAML document starts at line %d; put it in a file of its own", doc.Line)
		default:
			root = doc.Content[0]
		}
	}
}

// syntaxError adds the usual causes to the library's two most puzzling messages.
func syntaxError(err error) error {
	cause := text.Clip(strings.TrimPrefix(err.Error(), "yaml: "), 4*maxQuoted)
	switch {
	case strings.Contains(cause, "cannot start any token"):
		cause += "; look for a tab in the indentation, or a stray ` or @"
	case strings.Contains(cause, "mapping values are not allowed"):
		cause += "; check the indentation, and that a plain space follows each colon, here and on the line before"
	}
	return fmt.Errorf("not valid YAML: %s", cause)
}

type parser struct {
	path string
	// unclosed is the value that runs into the end of the file, if one does.
	unclosed *yaml.Node
	layer    layer
}

func (p *parser) section(key string, node *yaml.Node, fields []field) error {
	if node.Kind != yaml.MappingNode {
		return p.errorAt(node, key, mismatch(node, "a map with the keys "+alternatives(names(fields))))
	}
	firstLine := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		name := resolve(pair[0]).Value
		child := join(key, text.Clip(name, maxQuoted))
		i := slices.Index(names(fields), name)
		if i < 0 {
			return p.errorAt(pair[0], child, unknownKey(name, fields))
		}
		if line, seen := firstLine[name]; seen {
			return p.errorAt(pair[0], child, fmt.Errorf("duplicate key, first set at line %d", line))
		}
		firstLine[name] = pair[0].Line
		if err := p.field(child, resolve(pair[1]), fields[i]); err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) field(key string, node *yaml.Node, f field) error {
	if isNull(node) {
		return nil
	}
	if f.read == nil {
		return p.section(key, node, f.fields)
	}
	apply, err := f.read(node)
	if err != nil {
		return p.errorAt(node, key, err)
	}
	p.layer.settings = append(p.layer.settings, setting{key: key, apply: apply})
	if f.freeText && p.unclosed != nil && lastBareValue(node) == p.unclosed {
		p.layer.openEnded = key
	}
	return nil
}

func (p *parser) errorAt(node *yaml.Node, key string, cause error) error {
	if key == "" {
		return fmt.Errorf("%s:%d: %w", p.path, node.Line, cause)
	}
	return fmt.Errorf("%s:%d: %s: %w", p.path, node.Line, key, cause)
}

func unknownKey(name string, fields []field) error {
	if name == "<<" {
		return errors.New("merge keys are not supported; write the keys out")
	}
	if suggestion, ok := nearest(name, names(fields)); ok {
		return fmt.Errorf("unknown key; did you mean %q?", suggestion)
	}
	return fmt.Errorf("unknown key; want %s", alternatives(names(fields)))
}

// lastBareValue returns the last scalar under node, unless a quote or a bracket closes it.
func lastBareValue(node *yaml.Node) *yaml.Node {
	const closed = yaml.FlowStyle | yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle
	for node.Style&closed == 0 {
		if len(node.Content) == 0 {
			return node
		}
		node = node.Content[len(node.Content)-1]
	}
	return nil
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

func names(fields []field) []string {
	list := make([]string, len(fields))
	for i, f := range fields {
		list[i] = f.name
	}
	return list
}

func join(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "." + name
}

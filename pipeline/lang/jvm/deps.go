package jvm

import (
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/toolchain"
)

// coordinates are a group, a name and perhaps a version.
var coordinates = regexp.MustCompile(`^\w[\w.-]*:\w[\w.-]*(:[\w.+-]*)?$`)

// Fetch has the base's own build resolve the coordinates that the change adds. A build script is code, and a POM can start any.
func Fetch(c toolchain.Change, f *toolchain.Fetch) {
	for _, file := range c.Named("pom.xml") {
		fetchForMaven(c, f, file)
	}
	for _, file := range c.Named("*.gradle", "*.gradle.kts", "*.versions.toml") {
		added := toolchain.Gained(gradleDependencies(c.Base, file), gradleDependencies(c.Head, file))
		f.Added = append(f.Added, added...)
		root := nearest(c.Base, file, "settings.gradle", "settings.gradle.kts")
		if root == "" {
			root = nearest(c.Base, file, "build.gradle", "build.gradle.kts")
		}
		if len(added) > 0 && root != "" {
			f.Commands = append(f.Commands, cmdline.Within(root, gradleSetup(launcher("gradle", "gradlew"), added)))
		}
	}
}

// launcher is the wrapper if that can start.
func launcher(tool, wrapper string) string {
	return "$(./" + wrapper + " --version >/dev/null 2>&1 && echo ./" + wrapper + " || echo " + tool + ")"
}

// nearest is the folder around a file that has one of the names, or "".
func nearest(tree fs.FS, file string, names ...string) string {
	return toolchain.Upwards(path.Dir(file), func(dir string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return toolchain.Exists(tree, path.Join(dir, name)) })
	})
}

type pom struct {
	Properties struct {
		List []struct {
			XMLName xml.Name
			Value   string `xml:",chardata"`
		} `xml:",any"`
	} `xml:"properties"`
	Dependencies []pomDependency `xml:"dependencies>dependency"`
	Managed      []pomDependency `xml:"dependencyManagement>dependencies>dependency"`
}

type pomDependency struct {
	XMLName xml.Name `xml:"dependency"`
	Group   string   `xml:"groupId"`
	Name    string   `xml:"artifactId"`
	Version string   `xml:"version,omitempty"`
	Type    string   `xml:"type,omitempty"`
}

// xmlOf reads any encoding as it is, since coordinates are ASCII.
func xmlOf(text string) *xml.Decoder {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Strict, decoder.CharsetReader = false, func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	return decoder
}

// mavenDependencies gives each by its coordinates, with the properties of its POM and those above it filled in.
func mavenDependencies(tree fs.FS, file string) map[string]string {
	var own pom
	var properties []string
	for dir, last := path.Dir(file), ""; dir != last; dir, last = path.Dir(dir), dir {
		var read pom
		_ = xmlOf(toolchain.ReadText(tree, path.Join(dir, "pom.xml"))).Decode(&read) // Maven says what is wrong with it.
		for _, property := range read.Properties.List {
			properties = append(properties, "${"+property.XMLName.Local+"}", property.Value)
		}
		if last == "" {
			own = read
		}
	}
	found, filled := map[string]string{}, strings.NewReplacer(properties...)
	for _, d := range append(own.Dependencies, own.Managed...) {
		d.Version, d.XMLName = strings.TrimSpace(filled.Replace(d.Version)), xml.Name{}
		if name := strings.TrimSuffix(d.Group+":"+d.Name+":"+d.Version, ":"); coordinates.MatchString(name) && (d.Type == "" || d.Type == "pom") {
			text, _ := xml.Marshal(d)
			found[name] = string(text)
		}
	}
	return found
}

// fetchForMaven adds to the base's POM, which has the repositories and managed versions, and builds from the top with no compiler.
func fetchForMaven(c toolchain.Change, f *toolchain.Fetch, file string) {
	wanted, list := mavenDependencies(c.Head, file), ""
	for _, name := range toolchain.Gained(mavenDependencies(c.Base, file), wanted) {
		f.Added, list = append(f.Added, name), list+wanted[name]
	}
	dir := nearest(c.Base, file, "pom.xml")
	if list == "" || dir == "" {
		return
	}
	target := path.Join(dir, "pom.xml")
	text := toolchain.ReadText(c.Base, target)
	if at := slices.IndexFunc(f.Files, func(laid toolchain.NewFile) bool { return laid.Path == target }); at >= 0 {
		text = f.Files[at].Text
		f.Files = slices.Delete(f.Files, at, at+1)
	}
	f.Lay(target, withDependencies(text, list))
	for above := dir; above != ""; above = nearest(c.Base, above, "pom.xml") {
		if dir = above; dir == "." {
			break
		}
	}
	command := cmdline.Within(dir, withSettings(launcher("mvn", "mvnw"))+" -Dmaven.main.skip -Dmaven.test.skip test")
	if !slices.Contains(f.Commands, command) {
		f.Commands = append(f.Commands, command)
	}
}

// withDependencies adds to the end of a POM's own list, where a later entry overrides an earlier one.
func withDependencies(text, list string) string {
	decoder := xmlOf(text)
	for depth := 0; ; {
		at := decoder.InputOffset()
		token, err := decoder.RawToken()
		if err != nil {
			return text
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			if depth--; depth == 0 {
				return text[:at] + "<dependencies>" + list + "</dependencies>" + text[at:]
			} else if depth == 1 && token.Name.Local == "dependencies" {
				return text[:at] + list + text[at:]
			}
		}
	}
}

var quoted = regexp.MustCompile(`["'](\w[\w-]*(?:\.[\w-]+)*:\w[\w.-]*(?::[\w.+-]+)?)["']`)

// gradleDependencies finds the coordinates that a script spells out, or that a version catalogue lists.
func gradleDependencies(tree fs.FS, file string) map[string]string {
	found, text := map[string]string{}, toolchain.ReadText(tree, file)
	var catalogue struct{ Versions, Libraries map[string]any }
	if path.Ext(file) != ".toml" || toml.Unmarshal([]byte(text), &catalogue) != nil {
		for _, match := range quoted.FindAllStringSubmatch(text, -1) {
			found[match[1]] = ""
		}
		return found
	}
	for _, library := range catalogue.Libraries {
		name, _ := library.(string)
		if fields, ok := library.(map[string]any); ok {
			version := fields["version"]
			if reference, ok := version.(map[string]any); ok {
				version = catalogue.Versions[fmt.Sprint(reference["ref"])]
			}
			if name, ok = fields["module"].(string); !ok {
				name = fmt.Sprint(fields["group"], ":", fields["name"])
			}
			if version, ok := version.(string); ok {
				name += ":" + version
			}
		}
		if coordinates.MatchString(name) {
			found[name] = ""
		}
	}
	return found
}

// Go templates with what Helm renders for them. The unit test holds the model to these, and the cluster test Helm.
export const VALUES =
  'big: 1234567\nhalf: 0.5\nnone: null\nlist: [b, a, b]\nmap: {z: 1, a: {b: x}}\ntext: "{{ .Chart.Name }}!"\n';

export const HELPERS = `{{- define "pair" }}{{ .a }}={{ .b }}{{ end }}
{{- define "down" }}{{ if gt . 0 }}{{ . }}{{ include "down" (sub . 1) }}{{ end }}{{ end }}`;

export const FILES = { "files/a.conf": "on", "files/deep/b.conf": "off" };

export const RENDERED: Record<string, string> = {
  '{{ .Files.Get "files/a.conf" }} {{ range $name, $_ := .Files.Glob "files/**.{conf,ini}" }}{{ $name }} {{ end }}{{ len (.Files.Glob "*/*") }} {{ not (.Files.Glob "*.yaml") }} {{ untitle "Ab Cd" }}':
    "on files/a.conf files/deep/b.conf 1 true ab cd",
  "{{ .Values.big }} {{ int .Values.big }} {{ .Values.half }} {{ .Values.absent }}|": "1.234567e+06 1234567 0.5 |",
  "{{ .Values.list }} {{ .Values.map }}": "[b a b] map[a:map[b:x] z:1]",
  "a  {{- /* }} */ -}}  b {{ 1 -}} c": "ab 1c",
  '{{ `a"b` | quote }} {{ squote 1 }} {{ quote .Values.absent }}|': `"a\\"b" '1' |`,
  '{{ print 1 2 "a" 3 }} {{ printf "%s-%03d-%v-%q" "a" 7 true "b" }}': '1 2a3 a-007-true-"b"',
  '{{ or "" 0 "a" }} {{ and 1 "" 2 }}| {{ not .Values.list }} {{ eq 1 2 1 }} {{ lt "a" "b" }}': "a | false true true",
  '{{ default "a" 0 }} {{ coalesce "" "b" }} {{ ternary 1 2 false }} {{ empty (dict) }}': "a b 2 true",
  "{{ range $i, $v := .Values.list }}{{ if eq $i 1 }}{{ continue }}{{ end }}{{ $i }}{{ $v }}{{ end }}": "0b2b",
  "{{ range until 5 }}{{ if eq . 2 }}{{ break }}{{ end }}{{ . }}{{ end }}{{ range list }}a{{ else }}b{{ end }}": "01b",
  "{{ range $k, $_ := .Values.map }}{{ $k }}{{ end }} {{ with.Values.absent }}a{{ else with .Values.map.a }}{{ .b }}{{ end }}":
    "az x",
  "{{ $a := 1 }}{{ if true }}{{ $a = 2 }}{{ $a := 3 }}{{ end }}{{ $a }} {{ (.Values.absent).deep }}|": "2 |",
  '{{ template "pair" dict "a" 1 "b" 2 }} {{ include "down" 3 | upper }} {{ tpl .Values.text . }}': "1=2 321 probe!",
  'm:{{ toYaml .Values.map | nindent 2 }} {{ toYaml (dict "a" (list (dict "b" "1" "c" (list)) "on")) }}':
    'm:\n  a:\n    b: x\n  z: 1 a:\n- b: "1"\n  c: []\n- "on"',
  '{{ toYaml (dict "a" "x\\ny\\n" "b" nil) }} {{ toJson .Values.map }} {{ (fromYaml "a: [1]").a }}':
    'a: |\n  x\n  y\nb: null {"a":{"b":"x"},"z":1} [1]',
  '{{ merge (dict "a" 1 "b" "") (dict "a" 2 "b" 3) }} {{ mustMergeOverwrite (dict "a" 1) (dict "a" 2) }}':
    "map[a:1 b:3] map[a:2]",
  '{{ $d := dict "a" 1 "b" 2 }}{{ $_ := set $d "c" 3 }}{{ omit $d "a" }} {{ pick $d "a" }} {{ hasKey $d "c" }} {{ get $d "x" }}|':
    "map[b:2 c:3] map[a:1] true |",
  '{{ dig "a" "b" "no" .Values.map }} {{ dig "q" "b" "no" .Values.map }} {{ index .Values.list 1 }} {{ len .Values.map }}':
    "x no a 2",
  '{{ uniq .Values.list | sortAlpha | join "," }} {{ without .Values.list "b" }} {{ has "a" .Values.list }} {{ append (rest .Values.list) 1 }}':
    "a,b [a] true [a b 1]",
  '{{ trunc 2 "abc" }} {{ trunc -1 "abc" }} {{ trimSuffix "-" "a--" }} {{ trimAll "-" "-a-" }} {{ replace "a" "$&" "aba" }} {{ substr 1 2 "abc" }}':
    "ab c a- a $&b$& b",
  '{{ (split ":" "a:b")._1 }} {{ (splitn ":" 2 "a:b:c")._1 }} {{ b64enc "a" }} {{ title "a b" }} {{ base "a/b" }}':
    "b b:c YQ== A B b",
  '{{ regexFind "[0-9]+" "34+" }} {{ regexReplaceAll "(a)b" "abab" "$1-" }} {{ regexMatch "^v" "v1" }}': "34 a-a- true",
  '{{ add 1 "2" 3.5 }} {{ div 7 2 }} {{ mod 7 2 }} {{ max 1 4 }} {{ atoi "34+" }} {{ floor 1.5 }} {{ 0644 }}':
    "6 3 1 4 0 1 420",
  '{{ kindIs "float64" .Values.big }} {{ typeOf .Values.map }} {{ kindOf .Values.list }} {{ kindIs "invalid" .Values.absent }}':
    "true map[string]interface {} slice true",
  '{{ (semver "v1.2.3-a").Minor }} {{ .Capabilities.KubeVersion }} {{ .Template.BasePath }} {{ lookup "v1" "Pod" "" "" }}':
    "2 v1.34.0 probe/templates map[]",
};

/** Each is a constraint, the versions that meet it, and those that do not. */
export const CONSTRAINTS: [string, string, string][] = [
  [">=1.21", "v1.21.0 1.34 v2", "v1.20.9 v1.34.1-eks-1"],
  [">=1.21-0", "v1.21.0-gke.1 v1.34.1-eks-1 v1.21.0+k3s1", "v1.20.9-eks-1"],
  ["<1.25", "v1.24.9", "v1.25.0 v1.26.0 v1.24.1-eks-1"],
  ["<1.25-0", "v1.24.1-eks-1", "v1.25.0-eks-1 v1.25.0"],
  ["<=1.21", "v1.21.9 v1.9.0", "v1.22.0"],
  ["<=1.21.3", "v1.21.3", "v1.21.4"],
  [">1.21", "v1.22.0", "v1.21.9"],
  [">1.21.0", "v1.21.1", "v1.21.0"],
  [">=1.9-0, <1.16", "v1.15.0-a v1.9.0", "v1.16.0 v1.8.0"],
  ["1.9 - 1.21 || ^2", "v1.21.5 v2.9.0", "v1.22.0 v3.0.0"],
  ["~1.21.2", "v1.21.3", "v1.21.1 v1.22.0"],
  ["^0.2.3", "0.2.9", "0.3.0"],
  ["1.x", "v1.34.0", "v2.0.0"],
  ["=1.21", "v1.21.7", "v1.22.0"],
  ["!=1.21", "v1.22.0", "v1.21.7"],
  [">1.0.0-a.2", "1.0.0-a.10 1.0.0-a.b 1.0.0-a.2.1", "1.0.0-a 1.0.0-1"],
  ["*", "v1.34.0", "v1.34.0-a"],
];

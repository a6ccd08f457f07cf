#include <cstring>
#include <map>

#include "ptx.h"

using std::string;

namespace {

std::vector<string> split(const string &text, const char *separators) {
	std::vector<string> pieces;
	for (size_t at = 0; (at = text.find_first_not_of(separators, at)) != text.npos; at += pieces.back().size())
		pieces.push_back(text.substr(at, text.find_first_of(separators, at) - at));
	return pieces;
}

#define NAME(name) #name,
int lookUp(const string &word, std::initializer_list<const char *> names) {
	for (auto &name : names)
		if (word == name) return &name - names.begin();
	throw "unknown word " + word;
}

// Unknown modifiers, such as ftz and approx, are refused, as is arithmetic that the driver could fuse.
void readOpcode(const string &opcode, int target, Instruction &in) {
	static const std::map<string, std::pair<Operation, int>> newConversions = {
		{"cvt.rn.bf16.f32", {op_toBrain, 80}}, {"cvt.rn.f16x2.e4m3x2", {op_fromE4M3, 89}},
		{"cvt.rn.satfinite.e4m3x2.f32", {op_toE4M3, 89}}, {"cvt.rn.satfinite.e5m2x2.f32", {op_toE5M2, 89}}};
	static const std::map<string, Space> spaces = {{"param", paramSpace}, {"local", localSpace}, {"global", globalSpace}, {"shared", sharedSpace}};
	if (auto found = newConversions.find(opcode); found != newConversions.end()) {
		if (target < found->second.second) throw opcode + " is too new for the target";
		in.operation = found->second.first;
		return;
	}
	auto words = split(opcode, ".");
	in.operation = Operation(lookUp(words[0], {OPERATIONS(NAME)}));
	for (size_t i = 1; i < words.size(); i++) {
		const string &word = words[i];
		if (word == "v2" || word == "v4") continue;
		Type &type = in.type.bits ? in.source : in.type;
		if (word == "pred") type = {'b', 1};
		else if (isdigit(word[1]) && strchr("busf", word[0])) type = {word[0], atoi(&word[1])};
		else if (spaces.count(word)) in.space = spaces.at(word);
		else if (in.operation == op_atom || in.operation == op_red) in.update = Operation(lookUp(word, {OPERATIONS(NAME)}));
		else in.modifier = Modifier(lookUp(word, {MODIFIERS(NAME)}));
	}
	if (in.type.kind == 'f' && in.operation <= op_fma && in.modifier != mod_rn) throw opcode + " has no rounding";
}

struct Decoder {
	int target;
	Code code = {{}, {1, 0, 0}};
	std::map<string, int> registers = {{"%ctaid.x", groupRegister}, {"%tid.x", memberRegister}};
	std::map<string, size_t> labels;
	std::map<size_t, string> branches;

	int operand(const string &word) {
		auto [entry, added] = registers.emplace(word, code.registers.size());
		if (!added) return entry->second;
		const char *text = word.c_str();
		if (word[0] == '%') code.registers.push_back(0x5a5a5a5a5a5a5a5a);
		else if (word.find("__local_depot") == 0) code.registers.push_back(0);
		else if (word.find("0f") == 0 || word.find("0d") == 0) code.registers.push_back(strtoull(text + 2, nullptr, 16));
		else if (isdigit(word[0]) || word[0] == '-') code.registers.push_back(strtoull(text, nullptr, 0));
		else throw "unknown operand " + word;
		return entry->second;
	}

	// The declaration ends with a name and, for an array, its size in bytes.
	void declareShared(const string &declaration) {
		auto pieces = split(declaration, "[]");
		u64 start = code.arrays.empty() ? 0 : (code.arrays.back().start + code.arrays.back().size + 15) / 16 * 16;
		code.arrays.push_back({start, pieces.size() > 1 ? stoul(pieces[1]) : 8});
		if (start + code.arrays.back().size > sharedBytes) throw string("too much shared memory");
		registers[pieces[0]] = code.registers.size();
		code.registers.push_back(code.arrays.size() * sharedStride);
	}

	void statement(const string &text) {
		auto words = split(text, " \t\n,{}");
		auto word = words.begin();
		for (; word != words.end() && word->back() == ':'; word++) labels[word->substr(0, word->size() - 1)] = code.instructions.size();
		if (word != words.end() && *word == ".shared") declareShared(words.back());
		if (word == words.end() || word->front() == '.') return;
		Instruction in = {.guard = alwaysTrue, .wanted = true, .count = 1};
		if (word->front() == '@') {
			in.wanted = (*word)[1] != '!';
			in.guard = operand(word->substr(in.wanted ? 1 : 2)), word++;
		}
		readOpcode(*word++, target, in);
		for (int *next = in.operands; word != words.end(); word++) {
			auto address = split(word->substr(0, word->find('|')), "[]+"); // a shuffle's second result is never used
			if (in.operation == op_bra) branches[code.instructions.size()] = *word;
			else if (word->front() == '[' && in.space == paramSpace) in.offset = atoi(&(*word)[word->find_last_not_of("0123456789]") + 1]);
			else *next++ = operand(address[0]);
			if (address.size() > 1) in.offset = strtoull(address[1].c_str(), nullptr, 0);
		}
		if (size_t close = text.rfind('}'), open = text.rfind('{', close); close != text.npos && open != text.npos) {
			in.count = split(text.substr(open, close - open), ",").size();
			if (in.operation == op_mov) in.operation = text.find(',', close) == text.npos ? op_pack : op_unpack;
		}
		code.instructions.push_back(in);
	}
};

} // namespace

Code decode(const string &body, int target) {
	Decoder decoder = {target};
	string plain;
	for (auto &line : split(body, "\n")) plain += line.substr(0, line.find("//")) + "\n";
	for (auto &text : split(plain, ";")) decoder.statement(text);
	for (auto &[at, label] : decoder.branches) {
		if (!decoder.labels.count(label)) throw "unknown label " + label;
		decoder.code.instructions[at].offset = decoder.labels[label];
	}
	return decoder.code;
}

#!/usr/bin/env bash
# Nothing gives the response away: not another response, a row number or a replicate.
# shellcheck disable=SC2016 source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

quick=(--method pls --validation-folds none)

test_beside_spectra_other_numbers_are_left_out_and_named() {
    local spelling
    for spelling in '&' 'X&' '& nm' 'Abs & nm'; do
        spectra_table 12 | sed "1s/9[0-9][0-9]/$spelling/g" >t.csv
        exits 0 fit t.csv --response fat "${quick[@]}"
        has err 'not being wavelengths: water'
        has out '20 of 20 features'
        lacks out water
    done
}

test_a_formula_with_a_unit_is_no_wavelength() {
    spectra_table 12 | sed '1s/water/NO3 (ppm)/' >t.csv
    exits 0 fit t.csv --response fat "${quick[@]}"
    has err 'not being wavelengths: NO3 (ppm)'
    spectra_table 12 | cut -d, -f18- | sed '1s/.*/NO2_ppm,CO2_ppm,NH3_ppm,O3_ppm,water,fat/' >t.csv
    exits 0 fit t.csv --response fat "${quick[@]}"
    has out '5 of 5 features'
}

test_numbered_features_are_not_taken_for_a_spectrum() {
    spectra_table 12 >t.csv
    edit t.csv 'NR == 1 { for (j = 2; j <= 21; j++) $j = "x" j }'
    exits 0 fit t.csv --response fat "${quick[@]}"
    has out '21 of 21 features'
}

test_features_and_ignore_choose_the_columns() {
    spectra_table 12 >t.csv
    exits 0 fit t.csv --response fat --features 904:912 --features water --ignore 908 "${quick[@]}"
    has out '5 of 5 features' 904 912 water
    lacks out 908
    exits 0 fit t.csv --response fat --response water --features sample:fat --ignore 900:918 "${quick[@]}"
    has out '10 of 10 features'
    exits 2 fit t.csv --response fat --features fat
}

# predicts_like OTHER TABLE ARGUMENT...: the model that the arguments fit on the table gives OTHER's predictions.
predicts_like() {
    local other=$1 table=$2
    shift 2
    exits 0 fit "$table" --response fat --components 2 --scale none --output m.fsel "${quick[@]}" "$@"
    exits 0 predict m.fsel "$table"
    cut -d, -f2 out >predicted
    [ -f "$other" ] || sed 1s/fat/other/ predicted >"$other"
    paste -d, "$other" predicted >both.csv
    holds both.csv 'abs(v["other"] - v["fat"]) < 1e-7'
}

test_a_filter_takes_the_columns_in_the_order_of_their_wavelengths() {
    spectra_table 12 >t.csv
    awk -F, '{ printf "%s", $1; for (j = 0; j < 20; j++) printf ",%s", $(2 + 7 * j % 20); print "," $23 }' t.csv >mixed.csv
    predicts_like sorted t.csv --smooth-window 5 --derivative 1 --features 904:930
    predicts_like sorted mixed.csv --smooth-window 5 --derivative 1 --features 904:930
}

# A mean of three, by hand: over the whole spectrum, and on each side of a gap.
test_a_filter_comes_before_the_cut_and_crosses_no_gap() {
    spectra_table 12 >t.csv
    awk -F, -v OFS=, -v CONVFMT=%.15g 'NR > 1 { split($0, x); for (j = 3; j <= 20; j++) $j = (x[j - 1] + x[j] + x[j + 1]) / 3
        $2 = $3; $21 = $20 } 1' t.csv >smooth.csv
    predicts_like cut smooth.csv --features 904:912 --features 926:932
    predicts_like cut t.csv --features 904:912 --features 926:932 --smooth-window 3 --smooth-degree 0
    exits 0 fit t.csv --response fat --features 904:912 --smooth-window 3 --scatter snv "${quick[@]}"
    has out 'must be measured, for the spectral steps: 902, 904, 906, 908, 910, 912, 914.'
    edit smooth.csv 'NR > 1 { $6 = $5; $10 = $11 }'
    predicts_like gap smooth.csv --ignore 910:914
    predicts_like gap t.csv --ignore 910:914 --smooth-window 3 --smooth-degree 0
}

test_names_are_a_spectrum_only_if_the_values_are_a_curve() {
    local prefix
    for prefix in ENSG00000141 mz 1; do
        replicated_noise | sed "1s/,f\([1-9]\)\b/,f0\1/g; 1s/,f/,$prefix/g" >t.csv
        edit t.csv '{ $1 = NR == 1 ? "height" : 160 + NR * NR % 37 + 0.5 }'
        exits 0 fit t.csv --response y "${quick[@]}"
        has out '41 of 41 features'
    done
}

test_peaks_that_share_a_dilution_are_no_channels_of_a_spectrum() {
    awk "$generator"' BEGIN { printf "age,y"
        for (j = 1; j <= 12; j++) printf ",%.4f", 100 + 31 * j + uniform()
        for (i = 0; i < 36; i++) {
            dilution = 1 + 5 * uniform(); printf "\n%.1f,%.3f", 20 + 60 * uniform(), uniform()
            for (j = 1; j <= 12; j++) printf ",%.3f", 3 ^ (j * j * j % 7) * dilution * (1 + uniform() / 4)
        } }' >t.csv
    exits 0 fit t.csv --response y "${quick[@]}"
    has out '13 features'
}

test_a_counter_that_the_response_follows_is_a_factor_or_drift() {
    local name
    for name in week passage row ''; do
        linear_table >t.csv
        edit t.csv '{ $5 = NR == 1 ? "'$name'" : NR - 1 } NR > 1 { $4 += NR }'
        exits 0 fit t.csv --response y "${quick[@]}"
        case $name in
        week | passage) has out '4 of 4 features' ;;
        *) has out '3 of 3 features' && has err drift ;;
        esac
    done
    for name in animal day; do
        class_table | sort -t, -k4,4 -s | sed '/kind/d' | awk 'BEGIN { print "size,hue,mass,kind,'$name'" } { print $0 "," NR }' >t.csv
        exits 0 fit t.csv --class kind "${quick[@]}"
        has out '3 of 3 features'
    done
}

# batch_table NAME CELL EFFECT: the batch follows the class in all but six rows, and shifts every feature.
batch_table() {
    awk "$generator"' BEGIN { printf "'"$1"',kind"
        for (j = 1; j <= 30; j++) printf ",f%d", j
        for (i = 0; i < 60; i++) {
            b = (i < 30) != (i % 10 == 0); printf "\n%s,%s", '"$2"', i < 30 ? "case" : "control"
            for (j = 1; j <= 30; j++) printf ",%.3f", uniform() + b * (j % 3 - 1) + (j == 1 && i < 30) * '"$3"'
        }
        print "" }'
}

test_a_batch_that_follows_the_class_is_pointed_out_whatever_it_is_called() {
    local column
    for column in 'batch b+1' 'tray b+1' 'lot b+1.1' 'site b?"north":"south"'; do
        batch_table "${column% *}" "(${column#* })" 0 >t.csv
        exits 0 fit t.csv --class kind --method pls
        has out "kind and ${column% *} cannot be told apart"
        lacks out 'Worth checking'
    done
    batch_table batch b 9 >t.csv
    exits 0 fit t.csv --class kind --method pls
    lacks out 'told apart'
}

test_gaps_that_follow_the_class_are_filled_with_a_floor() {
    class_table | sed 's/pork/beef/' | cut -d, -f2- >t.csv
    edit t.csv 'NR > 1 { $1 = $3 == "veal" ? 100 + $1 : "" }'
    exits 0 fit t.csv --class kind
    has err 'gaps in hue follow kind' '--missing floor'
    has out 'accuracy 100%'
    exits 0 fit t.csv --class kind --missing mean "${quick[@]}"
    has err 'the mean erases'
    exits 3 fit t.csv --class kind --missing refuse
}

test_a_response_takes_its_siblings_out_of_the_features() {
    linear_table | sed '1s/c,y/y_water,y_fat/' >t.csv
    exits 0 fit t.csv --response y_fat "${quick[@]}"
    has err 'other responses: y_water'
    has out '2 of 2 features'
}

test_a_named_feature_that_gives_the_response_away_is_pointed_out() {
    linear_table >t.csv
    edit t.csv '{ $5 = NR == 1 ? "rest" : 100 - $4 }'
    exits 0 fit t.csv --response y "${quick[@]}"
    has err 'function of rest'
}

test_row_and_sample_numbers_are_no_features() {
    local column
    for column in '"q" : NR - 2' '"q" : 7001 + NR * 7 % 40' '"q" : int(NR / 2)' '"q" : NR * NR' '"" : NR * NR % 17' \
        '"Sample No." : NR * NR % 41' '"Proben-Nr." : NR * NR % 41' \
        '"Analysis date" : 20240101 + NR * NR % 23' '"cow_id" : NR * NR % 41'; do
        linear_table >t.csv
        edit t.csv '{ $0 = (NR == 1 ? '"$column"') "," $0 }'
        exits 0 fit t.csv --response y "${quick[@]}"
        has err 'row or sample numbers'
        has out '3 of 3 features'
    done
    exits 0 fit t.csv --response y --features cow_id --features a:c "${quick[@]}"
    has out '4 of 4 features'
}

test_settings_and_sorted_measurements_stay_features() {
    local column
    for column in '"Temperature" : 20 + 5 * NR' '"q (mg/L)" : NR' '"q" : 20 + int(sqrt(8 * NR))' \
        '"no" : NR * NR % 41 + 0.3' '"Column ID" : NR % 7 + 0.6'; do
        linear_table >t.csv
        edit t.csv '{ $0 = (NR == 1 ? '"$column"') "," $0 }'
        exits 0 fit t.csv --response y "${quick[@]}"
        has out '4 of 4 features' '40 rows,'
    done
}

test_rows_without_a_response_are_left_out_and_named() {
    linear_table >t.csv
    sed '4d; 9d' t.csv >fewer.csv
    edit t.csv 'NR == 4 { $4 = "" } NR == 9 { $4 = "NA"; $1 = "" }'
    exits 0 fit t.csv --response y --output a.fsel "${quick[@]}"
    has err 'left out 2 rows' 'lines 4, 9'
    exits 0 fit fewer.csv --response y --output b.fsel "${quick[@]}"
    same a.fsel b.fsel
}

test_a_misspelt_class_is_pointed_out() {
    class_table | sed '5s/beef/Beef/' >t.csv
    exits 0 fit t.csv --class kind "${quick[@]}"
    has err '"Beef" on line 5' 'count as two classes'
}

# r2_is CONDITION ARGUMENT...
r2_is() {
    local condition=$1
    shift
    exits 0 fit t.csv --response y --method pls "$@"
    awk '$1 == "y" && $5 '"$condition"' { found = 1 } END { exit !found }' out || complain "R² is not $condition"
}

test_replicates_of_noise_validate_at_chance() {
    replicated_noise >t.csv
    r2_is '> 0.5' --no-groups
    r2_is '< 0.2' --group sample
    has out 'Take care'
    r2_is '< 0.2'
    has err 'same sample' '30 samples in 90 rows'
    edit t.csv 'NR > 1 { $1 = "T" NR }'
    r2_is '< 0.2'
    has err 'same y'
}

test_names_show_replicates_only_where_the_responses_agree() {
    local name
    for name in '$1' '$1 "_" NR % 3' '$1 substr("abc", 1 + NR % 3, 1)'; do
        replicated_noise >t.csv
        edit t.csv 'NR == 1 { $1 = "vial" } NR > 1 { $1 = '"$name"'; $42 = $42 > 0.5 }'
        exits 0 fit t.csv --class y "${quick[@]}"
        has out '90 rows of 30 samples'
    done
    spectra_table 30 >t.csv
    edit t.csv '{ $1 = NR == 1 ? "breed" : "B" NR % 6 }'
    exits 0 fit t.csv --response fat "${quick[@]}"
    has out '30 rows, 20 wavelengths'
}

test_replicates_are_found_in_ignored_and_oddly_named_columns() {
    replicated_noise >t.csv
    edit t.csv 'NR > 1 { $42 = $42 > 0.5 }'
    exits 0 fit t.csv --class y --ignore sample "${quick[@]}"
    has out '90 rows of 30 samples'
    edit t.csv '{ $1 = NR == 1 ? "pot" : substr($1, 2) }'
    exits 0 fit t.csv --class y "${quick[@]}"
    has out '90 rows of 30 samples'
}

test_a_name_typed_twice_does_not_hide_the_replicates() {
    replicated_noise >t.csv
    edit t.csv 'NR > 1 { $42 = substr($1, 2) * 37 % 101; $1 = "T" (NR == 91 ? 2 : NR) }'
    exits 0 fit t.csv --response y "${quick[@]}"
    has out '90 rows of 29 samples'
}

test_unnamed_replicates_are_found_though_only_some_samples_have_them() {
    replicated_noise >all.csv
    edit all.csv '{ $42 = NR == 1 ? "y" : substr($1, 2) * 37 % 101 }'
    awk 'NR <= 31 || NR % 3 == 0' all.csv | cut -d, -f2- >some.csv
    { head -n 1 some.csv && tail -n +2 some.csv | sort -t, -k41,41n; } >sorted.csv
    exits 0 fit sorted.csv --response y "${quick[@]}"
    has out '50 rows of 30 samples'
    edit some.csv 'NR > 1 { for (j = 1; j <= 40; j++) $j += 9 * sin(NR * NR) }'
    exits 0 fit some.csv --response y "${quick[@]}"
    has out '50 rows of 30 samples'
}

test_rows_that_share_a_rounded_value_or_an_operator_are_not_replicates() {
    spectra_table 200 >t.csv
    edit t.csv '{ $24 = NR == 1 ? "operator_id" : NR % 7 } NR > 1 { $23 = int($23) }'
    exits 0 fit t.csv --response fat "${quick[@]}"
    has out '200 rows, 20 wavelengths'
}

test_near_copies_are_held_out_together_without_any_name() {
    replicated_noise | cut -d, -f2- >all.csv
    edit all.csv 'NR > 1 { $41 += uniform() / 50 }'"$generator"
    { head -n 1 all.csv && tail -n +2 all.csv | awk 'NR % 7' | sort -t, -k41,41n; } >t.csv
    r2_is '< 0.2'
    has err 'far nearer' '30 samples in 78 rows'
}

test_a_column_called_group_makes_groups_where_the_data_bears_it_out() {
    replicated_noise >t.csv
    edit t.csv '{ $1 = NR == 1 ? "group" : int((NR - 2) / 6) * 7 } NR > 1 { $42 = uniform(); if (NR % 6 == 2) split($0, x)
        for (j = 2; j <= 41; j++) $j = x[j] + 1.5 * uniform() }'"$generator"
    exits 0 fit t.csv --response y "${quick[@]}"
    has out '90 rows of 15 samples'
    edit t.csv 'NR > 1 { for (j = 2; j <= 41; j++) $j = uniform() }'"$generator"
    exits 0 fit t.csv --response y "${quick[@]}"
    has out '90 rows, 40 features'
}

test_copies_of_a_spectrum_are_held_out_together() {
    spectra_table 20 | sed '2p; 3p' | cut -d, -f2- >t.csv
    exits 0 fit t.csv --response fat "${quick[@]}"
    has out '22 rows of 20 samples'
}

test_numbered_results_beside_a_spectrum_are_no_part_of_it() {
    local names
    for names in C16,C18,C20 PCB101,PCB118,PCB138; do
        spectra_table 30 >t.csv
        edit t.csv '{ $0 = $0 "," (NR == 1 ? "'$names'" : $23 / 3 "," $23 / 5 "," $22 / 7) }'
        exits 0 fit t.csv --response fat --method pls --validation-folds none
        has out '20 wavelengths from 900 to 938'
        has err "not being wavelengths: water, ${names//,/, }"
    done
}

test_numbered_responses_are_no_features() {
    linear_table >t.csv
    edit t.csv '{ $4 = NR == 1 ? "y_1,y_2,y_3" : $4 "," $4 / 3 "," $4 / 7 }'
    exits 0 fit t.csv --response y_1 --method pls --validation-folds none
    has out '3 features'
    has err 'other responses: y_2, y_3'
}

test_a_cell_that_is_no_number_gets_the_remedy_of_its_kind() {
    linear_table | sed '2,$s/$/%/' >t.csv
    exits 3 fit t.csv --response y
    has err 'if that is a unit'
    linear_table | sed '5s/^[^,]*/<LOD/' >t.csv
    exits 3 fit t.csv --response y
    has err 'line 5' '--missing floor'
    class_table >t.csv
    exits 3 fit t.csv --response size --keep kind
    has err 'just two levels'
}

test_a_constant_response_is_pointed_out() {
    linear_table | sed '2,$s/[^,]*$/4/' >t.csv
    exits 0 fit t.csv --response y --method pls --validation-folds none
    has err 'y has the same value in every row'
}

test_a_range_of_wavelengths_may_end_between_the_columns() {
    spectra_table 30 >t.csv
    exits 0 fit t.csv --response fat --method pls --validation-folds none --features 903.5:2000 --ignore 909:933
    has out 'must be measured: 904, 906, 908, 934, 936, 938.'
    exits 2 fit t.csv --response fat --features 500:600
    has err 'no wavelength in that range'
}

run_tests
